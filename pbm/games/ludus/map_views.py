"""The map of the city. It shows public facts alone, so no sealed move can be read from it."""

from pbm.engine.board import Board
from pbm.engine.protocol import GM, Document, PlayerId, View, Viewer
from pbm.games.ludus import routes, views
from pbm.games.ludus.figures import SECTIONS, shipped_map
from pbm.games.ludus.state import State

_SHIPPED = Board.from_rows(shipped_map())


def map_for(state: State, viewer: Viewer = GM, common: Document | None = None) -> Document:
    """A player who has a move to make gets a map of their own. Everybody else shares one, which may be given."""
    number = state.turn.number
    view: View = common.view if common else {"turn": number, "city": city(state), "standings": views.standings(state)}
    if viewer is None or viewer not in state.playing or state.phase != "move":
        return Document("map", "pdf/map.html", view, number, shared=True, inline=True)
    view = view | {"city": view["city"] | _prospects(state, viewer)}
    return Document(f"map-{viewer}", "pdf/map.html", view, number, inline=True)


def city(state: State) -> View:
    """Until the moves lock, the routes and battles are the last turn's."""
    tracks = state.last_tracks if state.phase == "move" else state.turn.tracks()
    bands = list(state.playing.items())
    return {
        "sections": [
            {
                "id": key,
                "x": place.x,
                "y": place.y,
                "neighbours": place.neighbours,
                "kind": SECTIONS[key].kind,
                "owner": state.control.get(key),
                "tokens": {name: n for name, band in bands if (n := band.footholds_at(key))},
                "battle": key in tracks.battles,
            }
            for key, place in state.board.places.items()
        ],
        "players": list(state.bands),
        "routes": tracks.routes,
        "tracks_turn": tracks.turn,
        "is_shipped": state.board == _SHIPPED,
    }


def _prospects(state: State, player: PlayerId) -> View:
    return {"reader": player, "home": state.bands[player].camp, "reach": list(routes.cheapest_paths(state, player))}
