"""SCENARIO: which scenario a battle is played with."""

from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import Option, PlayerId, Refusal
from pbm.games.ludus.state import LudusBattle, Play
from pbm.games.ludus.views.documents import DocumentBuilder
from pbm.games.mordheim.campaign.battle_report import announce_scenario

SCENARIO_SPEC = OrderSpec("SCENARIO", ["scenario", "number", "text"], "scenario")
_LONGEST_NAME = 60


def _is_claimed(battle: LudusBattle) -> bool:
    return battle.chosen == str(battle.scenario.claim)


def _open_to(battle: LudusBattle, player: PlayerId) -> list[int]:
    scenario = battle.scenario
    may_choose = player == scenario.chooser and (player == scenario.claimant or not _is_claimed(battle))
    claim = [scenario.claim] if scenario.claim and player == scenario.claimant else []
    return [*(scenario.choices if may_choose else ()), *claim]


def options(battle: LudusBattle, player: PlayerId) -> list[Option]:
    if battle.claims or battle.result:
        return []
    return [(order("SCENARIO", number),) for number in _open_to(battle, player) if str(number) != battle.chosen]


def take_choice(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    battle, given = play.state.turn.battle_of(player), orders[0]
    if not battle or player not in battle.present:
        raise Refusal(note("no_battle_to_play"), given.line)
    scenario, chosen, allowed = battle.scenario, given.values[0], _open_to(battle, player)
    if len(chosen) > _LONGEST_NAME:
        raise Refusal(note("name_too_long", most=_LONGEST_NAME), given.line)
    # With three or more, the scenarios are in a book that pbm does not have.
    is_free = player == scenario.chooser and not scenario.choices
    if not (is_free or chosen in (*map(str, allowed), battle.scenario_played)):
        if allowed:
            raise Refusal(note("scenario_not_listed", choices=allowed), given.line, options(battle, player))
        if not scenario.chooser:
            raise Refusal(note("scenario_by_event", forced=scenario.choices), given.line)
        chooser = scenario.claimant if _is_claimed(battle) else scenario.chooser
        raise Refusal(note("scenario_not_yours", player=chooser), given.line)
    what = note("scenario_chosen", scenario=chosen)
    if chosen != battle.scenario_played:
        battle.chosen = chosen
        announce_scenario(play, player, battle, what, DocumentBuilder(play.state).battle_sheet(battle))
    play.answer.append(what)
