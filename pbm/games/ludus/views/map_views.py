"""The map of the city. It shows public facts alone, so no sealed move can be read from it."""

from pbm.engine.board import Board
from pbm.engine.protocol import PlayerId, View
from pbm.games.ludus.city import routes
from pbm.games.ludus.figures import SHIPPED, shipped_map
from pbm.games.ludus.state import State

_SHIPPED = Board.from_rows(shipped_map())


def city(state: State) -> View:
    """Until the moves lock, the routes and battles are the last turn's."""
    tracks = state.last_tracks if state.phase == "move" else state.turn.tracks()
    tokens: dict[str, dict[PlayerId, int]] = {key: {} for key in state.board.places}
    for player, band in state.playing.items():
        for key in tokens.keys() & {band.camp, *band.footholds}:
            tokens[key][player] = band.footholds_at(key)
    control, battles, sections = state.control, tracks.battles, SHIPPED.sections
    return {
        "sections": [
            {
                "id": key,
                "x": place.x,
                "y": place.y,
                "neighbours": place.neighbours,
                "kind": sections[key].kind,
                "owner": control.get(key),
                "tokens": tokens[key],
                "battle": key in battles,
            }
            for key, place in state.board.places.items()
        ],
        "players": state.seating,
        "routes": tracks.routes,
        "tracks_turn": tracks.turn,
        "is_shipped": state.board == _SHIPPED,
    }


def reachable_sections(state: State, player: PlayerId) -> View:
    return {"reader": player, "home": state.bands[player].camp, "reach": list(routes.cheapest_paths(state, player))}
