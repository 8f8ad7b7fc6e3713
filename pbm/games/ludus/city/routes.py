"""Where a warband may go, by which way, and at what cost."""

from collections.abc import Sequence
from itertools import pairwise

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId
from pbm.games.ludus.figures import figures_of, is_camp, is_entrance
from pbm.games.ludus.state import State, Toll


def first_steps(state: State, player: PlayerId) -> Sequence[str]:
    """The entrances that a warband may use, and the camps that it can walk to."""
    nearby = state.board.neighbours(state.bands[player].camp)
    if state.rules.entrances == "nearest":
        return nearby
    return [section for section in state.board.places if section in nearby or is_entrance(section)]


def may_cross(state: State, player: PlayerId, section: str) -> bool:
    return is_entrance(section) or section in state.bands[player].footholds


def collector_owed(state: State, player: PlayerId, section: str) -> PlayerId | None:
    collector = state.collectors.get(section)
    return None if collector == player else collector


def cheapest_paths(state: State, player: PlayerId, entrance: str = "") -> dict[str, list[str]]:
    """Every legal destination, with the cheapest way there."""
    paths = _ways(state, player, entrance)
    return {end: paths[end] for end in state.board.places if end in paths and not path_fault(state, player, paths[end])}


def cheapest_path(state: State, player: PlayerId, end: str, entrance: str) -> list[str] | None:
    path = _ways(state, player, entrance).get(end)
    return path if path and not path_fault(state, player, path) else None


def _ways(state: State, player: PlayerId, entrance: str) -> dict[str, list[str]]:
    is_first_turn, sections = state.is_first_turn(player), figures_of(state).sections

    def crossing(section: str) -> int | None:
        if is_first_turn or not may_cross(state, player, section):
            return None
        average_roll = sections[section].toll_dice * 7 // 2
        return sections[section].toll + average_roll if collector_owed(state, player, section) else 0

    return state.board.cheapest_paths([entrance] if entrance else first_steps(state, player), crossing)


def path_fault(state: State, player: PlayerId, path: Sequence[str]) -> Note | None:
    """The first reason why a warband cannot walk this path."""
    band = state.bands[player]
    if not path:
        return None
    if band.grounded:
        return note(f"cannot_move_{band.grounded}")
    if path[0] not in first_steps(state, player):
        entrances = [section for section in first_steps(state, player) if is_entrance(section)]
        kind = "entrance_too_far" if is_entrance(path[0]) else "not_an_entrance"
        return note(kind, place=path[0], camp=band.camp, entrances=entrances)
    if state.is_first_turn(player) and (len(path) > 1 or not is_entrance(path[0])):
        return note("first_turn_limit")
    for at, (here, there) in enumerate(pairwise(path)):
        if there in (band.camp, *path[: at + 1]):
            return note("route_doubles_back", place=there)
        if there not in state.board.neighbours(here):
            return note("not_neighbours", here=here, there=there, neighbours=state.board.neighbours(here))
        if not may_cross(state, player, here):
            return note("cannot_cross_camp" if is_camp(here) else "no_foothold_to_cross", place=here)
    return None


def legal_actions(state: State, player: PlayerId, section: str) -> list[str]:
    if is_camp(section):
        return ["camp"]
    return ["control", "trade" if section in state.bands[player].footholds else "explore"]


def gate_tolls(state: State, player: PlayerId, path: Sequence[str]) -> list[Toll]:
    """Stopping is not crossing, so the last section is free."""
    return [
        Toll(place=section, collector=collector, amount=toll)
        for section in path[:-1]
        if (collector := collector_owed(state, player, section)) and (toll := figures_of(state).sections[section].toll)
    ]


def toll_bridge(state: State, player: PlayerId, path: Sequence[str]) -> str | None:
    """The section on the way whose toll is rolled, if somebody else collects it."""
    return next(
        (s for s in path[:-1] if figures_of(state).sections[s].toll_dice and collector_owed(state, player, s)), None
    )


def affordable_part(state: State, player: PlayerId, path: Sequence[str]) -> list[str]:
    """The path up to the first entrance whose toll the purse cannot pay, where the warband halts."""
    purse = state.bands[player].gold
    for toll in gate_tolls(state, player, path):
        purse -= toll.amount
        if purse < 0:
            return list(path[: path.index(toll.place) + 1])
    return list(path)
