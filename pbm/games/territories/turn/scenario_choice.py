"""SCENARIO: the players of a battle take another of the scenarios that suit it."""

from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import PlayerId, Refusal
from pbm.games.mordheim.campaign.battle_report import announce_scenario
from pbm.games.mordheim.tables.names import Index, Label, Named, plain, worded_order
from pbm.games.territories.rules.results import side_of
from pbm.games.territories.state import Play, State
from pbm.games.territories.views.mails import battle_sheet

SCENARIO_SPEC = OrderSpec("SCENARIO", ["number", "text"], "scenario")
_LONGEST_NAME = 60


def take_choice(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    given = orders[0]
    if not (found := side_of(play.state, player)):
        raise Refusal(note("no_battle_to_play"), given.line)
    battle, typed = found[1], given.values[0]
    suitable = [battle.scenario, *battle.others] if battle.scenario else []
    meant = [label for label in _named(play.state, suitable, typed) if label in suitable]
    if suitable and len(meant) != 1:
        choices = [(worded_order("SCENARIO", label),) for label in suitable]
        raise Refusal(note("scenario_unsuitable"), given.line, choices)
    if not suitable and len(typed) > _LONGEST_NAME:
        raise Refusal(note("name_too_long", most=_LONGEST_NAME), given.line)
    chosen = meant[0] if suitable else plain(typed)
    what = note("scenario_agreed", player=player, scenario=chosen)
    if chosen != battle.scenario:
        battle.scenario, battle.others = chosen, [label for label in suitable if label != chosen]
        battle.scenario_is_chosen = True
        announce_scenario(play, player, battle, what, battle_sheet(play.state, battle))
    play.answer.append(what)


def _named(state: State, suitable: Sequence[Label], typed: str) -> list[Label]:
    """A number is a row of the campaign's list, whose first nine are the core book's in its order."""
    if typed.isdecimal():
        return [scenario.name for number, scenario in enumerate(state.land.scenarios, 1) if str(number) == typed]
    index = Index(Named(id=str(at), name="|".join(label.values())) for at, label in enumerate(suitable))
    return [suitable[int(entry.id)] for entry in index.find(typed, partly=True)]
