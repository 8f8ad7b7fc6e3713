"""Who controls each section, what that gives them, and the score."""

from collections.abc import Callable, Sequence

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId
from pbm.games.ludus.figures import figures_of, is_camp, is_entrance
from pbm.games.ludus.state import Play, State


def leaders(players: Sequence[PlayerId], measure: Callable[[PlayerId], int]) -> list[PlayerId]:
    best = max(map(measure, players), default=0)
    return [player for player in players if measure(player) == best]


def draw_lots(play: Play, purpose: str, players: Sequence[PlayerId]) -> PlayerId:
    """One of the tied players, by a die that stands until the next Update."""
    if len(players) == 1:
        return players[0]
    label = f"lots/{play.state.turn.number}/{purpose}/{'+'.join(players)}"
    if label not in play.state.lots:
        play.state.lots[label] = play.dice.pick(label, players)
    return play.state.lots[label]


def highest_rated(play: Play, purpose: str, players: Sequence[PlayerId]) -> PlayerId:
    return draw_lots(play, purpose, leaders(players, lambda player: play.state.bands[player].frozen_rating))


def strongest_at(state: State, section: str, players: Sequence[PlayerId]) -> list[PlayerId]:
    return leaders(players, lambda player: state.bands[player].footholds_at(section))


def assign_control(play: Play) -> None:
    """Fixes control, and who collects each toll, from the footholds and the frozen ratings."""
    state = play.state
    state.control, state.collectors = {}, {}
    holding: dict[str, list[PlayerId]] = {section: [] for section in state.board.places}
    for player, band in state.playing.items():
        for section in holding.keys() & {band.camp, *band.footholds}:
            holding[section].append(player)
    for section, holders in holding.items():
        if not holders or (is_camp(section) and not state.rules.camps_score):
            continue
        strongest = strongest_at(state, section, holders)
        if len(strongest) == 1 or state.rules.control_ties == "rating":
            state.control[section] = highest_rated(play, section, strongest)
        # Only an entrance's toll goes to the higher rating on a tie; the bridge needs a controller.
        if is_entrance(section):
            state.collectors[section] = highest_rated(play, section, strongest)
        elif figures_of(play.state).sections[section].toll_dice and section in state.control:
            state.collectors[section] = state.control[section]


def controlled_by(state: State, player: PlayerId) -> list[str]:
    return [section for section, controller in state.control.items() if controller == player]


def bonuses(state: State, player: PlayerId) -> list[Note]:
    band = state.bands[player]
    held = [section for section in controlled_by(state, player) if not is_camp(section)]
    return [
        *(note("section_bonus", place=section, bonus=figures_of(state).section_rule(section)) for section in held),
        *([note(f"perk_{band.perk}")] if band.perk else []),
        *(note(f"token_{token}") for token in band.tokens),
    ]


def points(state: State, player: PlayerId) -> int:
    return state.bands[player].rating + sum(points_beyond_rating(state, player).values())


def points_beyond_rating(state: State, player: PlayerId) -> dict[str, int]:
    band, held = state.bands[player], controlled_by(state, player)
    extra = sum(state.mission.points.get(section, 0) for section in held) if state.mission else 0
    return {"sections": figures_of(state).points_per_section * len(held), "mission": extra + band.mission_points}


def winners(state: State) -> list[PlayerId]:
    return leaders(list(state.playing), lambda player: points(state, player)) if state.phase == "finished" else []
