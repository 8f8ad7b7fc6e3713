"""Battle reports and rulings where a side may be neutral, and run by the GM or by an idle player."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from pbm.engine.notes import note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import GM, Option, PlayerId, Refusal, Report, Wait
from pbm.games.mordheim.campaign import battle_report, past_results, report_additions, report_checks
from pbm.games.mordheim.campaign.battle import AGREEING, REPORT_SPECS, RESULT_KINDS, RULING_SPECS, Result
from pbm.games.mordheim.campaign.battle_result import ResultRules, check_admission, claim_among
from pbm.games.territories.rules.past_results import correct_past_result
from pbm.games.territories.state import Play, State, TerritoryBattle
from pbm.games.territories.warbands import post_battle
from pbm.games.territories.warbands.context import context_for


def _with_neutrals(specs: Sequence[OrderSpec]) -> tuple[OrderSpec, ...]:
    return tuple(replace(spec, forms=[*spec.forms, "neutral"]) if "player" in spec.forms else spec for spec in specs)


PLAYER_SPECS, GM_SPECS = _with_neutrals(REPORT_SPECS), _with_neutrals(RULING_SPECS)
RESULT_RULES = ResultRules[Play](after_fight=post_battle.result_stands, after_no_fight=post_battle.call_off)


def side_of(state: State, player: PlayerId) -> tuple[str, TerritoryBattle] | None:
    """The side for which a player may report: his own warband, or a neutral one that he runs."""
    sides = [(side, battle) for battle in state.round.battles for side in battle.present]
    his = [(side, battle) for side, battle in sides if state.speakers_for([side]) == [player]]
    return min(his, key=lambda found: bool(found[1].result), default=None)


def wait_for(state: State, battle: TerritoryBattle) -> Wait | None:
    """The GM owes no answer for a neutral side, but has the time for a dispute to give a ruling in."""
    wait = battle.wait(state.round.number)
    if not wait:
        return None
    owing, concerned = (tuple(filter(None, state.speakers_for(sides))) for sides in (wait.owed_by, wait.concerns))
    return replace(wait, owed_by=owing, concerns=concerned)


def options(state: State, player: PlayerId) -> list[Option]:
    found = side_of(state, player)
    return found[1].options(found[0]) if found else []


def take_report(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    context = context_for(play, player, answering=True)
    if report_additions.take(play, context, play.state.last_tracks, orders):
        return
    found = side_of(play.state, player)
    if not found:
        raise Refusal(note("no_battle_yours"), orders[0].line)
    orders = report_checks.take_answer(play, player, orders)
    claims = [one for one in orders if one.word not in post_battle.CASUALTY_WORDS]
    if len(claims) < len(orders):
        battle_report.take_casualties(play, context, [one for one in orders if one not in claims])
    if claims:
        _take_claim(play, *found, claims)
    battle_report.check_exploration(play, context, orders)
    battle_report.echo_casualties(play, player)


def _take_claim(play: Play, side: str, battle: TerritoryBattle, orders: Sequence[Order]) -> None:
    if settled := battle.result:
        given = claim_among(battle, side, orders)
        repeats = settled.kind == RESULT_KINDS.get(given.word) and settled.winner in (None, *given.values)
        if not (repeats or given.word in AGREEING):
            raise Refusal(note("battle_closed", result=settled.as_note()), given.line, kind="late")
        play.answer.append(note("battle_settled", place=battle.place, result=settled.as_note()))
        return
    is_new = RESULT_RULES.take_claim(play, battle, side, orders)
    # News would wait for the GM's next mail, and by then the report may stand.
    if is_new and GM in play.state.speakers_for(battle.present):
        view = {"what": battle.report_of(side), "rulings": battle.rulings()}
        play.reports.append(Report(GM, note("subject_claim", place=battle.place), "mail/gm_claim.txt", view))


def take_ruling(play: Play, given: Order) -> None:
    if past_results.is_about_the_past(play, given):
        correct_past_result(play, given)
        return
    now, side = play.state.round, given.values[0]
    if not (battle := now.battle_of(side)):
        open_rulings = [other.rulings()[0] for other in now.battles if not other.result]
        raise Refusal(note("no_battle_theirs", player=side), given.line, open_rulings)
    RESULT_RULES.take_ruling(play, battle, given)
    award_to_allies(play, battle)


def allow_late_move(play: Play, given: Order) -> None:
    check_admission(play, play.state.phase == "move", play.state.last_tracks)


def award_to_allies(play: Play, battle: TerritoryBattle) -> None:
    """They do not fight each other, and so roll for the field."""
    state, sides = play.state, battle.present
    if battle.result or not sides or any(side not in state.bands for side in sides):
        return
    if not any(state.are_enemies(*pair) for pair in combinations(sides, 2)):
        winner = play.dice.pick(f"lots/claim-{battle.place}", sides)
        RESULT_RULES.set_result(play, battle, Result(kind="walkover", winner=winner), ruled=True)
