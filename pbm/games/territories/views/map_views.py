"""The map of the land. It shows public facts alone, so no sealed order can be read from it."""

from pbm.engine.protocol import GM, Document, View, Viewer
from pbm.games.territories.rules import moves
from pbm.games.territories.state import State
from pbm.games.territories.views import state_views

# What the map calls each terrain.
TERRAIN_SIGNS = {"wilds": "woods", "settlement": "village", "mixed": "outskirts", "city": "town", "pit": "crater"}


def map_for(state: State, viewer: Viewer = GM) -> Document:
    """A player who has a move to make gets a map of their own. Everybody else shares one."""
    view, number = _map_page(state), state.round.number
    if viewer is None or viewer not in state.playing or state.phase != "move":
        return Document("map", "pdf/map.html", view, number, shared=True, inline=True)
    view["map"] |= {"reader": viewer, "home": state.bands[viewer].field, "reach": moves.steps(state, viewer)}
    return Document(f"map-{viewer}", "pdf/map.html", view, number, inline=True)


def _map_page(state: State) -> View:
    """Until the moves lock, the routes and battles are the last round's."""
    land, in_danger = state.land, state_views.threatened(state)
    tracks = state.last_tracks if state.phase == "move" else state.round.tracks()
    sections = [
        {
            "id": field,
            **place.model_dump(exclude={"name"}),
            "terrain": TERRAIN_SIGNS[land.terrain[field]],
            "worth": land.points(field),
            "owner": state.owners.get(field),
            "tokens": dict.fromkeys(state.standing_on(field), 1),
            "battle": field in tracks.battles,
            "threatened": field in in_danger,
        }
        for field, place in land.board.places.items()
    ]
    return {
        "turn": state.round.number,
        "map": {
            "sections": sections,
            "players": state.seating,
            "routes": tracks.routes,
            "retreats": tracks.retreats,
            "tracks_turn": tracks.turn,
            "highlight": [field for field in state.guard_posts if state.is_guarded(field)],
            "flags": True,
        },
        "standings": state_views.standings(state),
        "rovers": [state_views.warband(state, name) for name, band in state.bands.items() if band.rover],
        "terrains": {terrain: sign for terrain, sign in TERRAIN_SIGNS.items() if terrain in land.terrain.values()},
        "is_shipped": bool(land.shipped),
    }
