"""What follows a battle: the totals of a warband on paper, or the report and sequence of one that is kept here."""

from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId, Refusal, Wait
from pbm.games.mordheim.campaign import battle_report, report_checks
from pbm.games.mordheim.post_battle import sequence
from pbm.games.mordheim.warband.totals import Totals, answer_applied, as_orders, read_totals
from pbm.games.territories.land import FIGURES
from pbm.games.territories.state import Play, State
from pbm.games.territories.warbands.context import context_for

# No plague touches anybody in this campaign.
CASUALTY_SPECS = tuple(spec for spec in sequence.CASUALTY_SPECS if spec.word != "TOUCHED")
CASUALTY_WORDS = {spec.word for spec in CASUALTY_SPECS}
_WAIT = "totals"


def roll_old_wounds(play: Play, player: PlayerId) -> None:
    if play.state.bands[player].roster:
        sequence.roll_old_wounds(context_for(play, player))


def waits(state: State) -> list[Wait]:
    return [*report_checks.waits(state, _WAIT), *(_totals_wait(state, name) for name in state.round.totals_due)]


def _totals_wait(state: State, player: PlayerId) -> Wait:
    what = note("owes_totals", why=note("after_battle"), now=as_orders(state.bands[player]))
    return Wait(f"{_WAIT}/{state.round.number}/{player}", what, (player,), "totals", concerns=(player,))


def close_wait(play: Play, wait_id: str) -> None:
    report_checks.close_wait(play, wait_id, _WAIT)
    for player in [name for name in play.state.round.totals_due if _totals_wait(play.state, name).id == wait_id]:
        _lapse(play, player)


def take_defaults(play: Play) -> None:
    report_checks.accept_all(play)
    for player in list(play.state.round.totals_due):
        _lapse(play, player)


def _lapse(play: Play, player: PlayerId) -> None:
    play.state.round.totals_due.remove(player)
    play.state.round.unreported.append(player)
    play.log(player, note("log_no_totals", why=note("after_battle")))


def result_stands(play: Play, player: PlayerId, ruled: bool) -> None:
    """Totals can be sent at any time and decide no score, so a ruling asks for none. A deadline once given is kept."""
    now = play.state.round
    if player in now.queued_totals:
        _enter(play, player, now.queued_totals.pop(player))
    elif not (ruled or play.state.bands[player].roster or player in (*now.sequenced, *now.totals_due)):
        now.totals_due.append(player)


def call_off(play: Play, side: str) -> None:
    """No battle was fought, so no sequence follows."""
    now = play.state.round
    now.totals_due = [name for name in now.totals_due if name != side]
    battle_report.drop_queued_totals(play, side)


def take_totals(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state, band = play.state, play.state.bands[player]
    if band.roster:
        for given in orders:
            battle_report.take_total_as_report(play, player, given)
        battle_report.echo_casualties(play, player)
        return
    totals, battle = read_totals(band, orders), state.round.sequence_ahead(player)
    if not band.first_round and band.gold + totals.changes.get("gold", 0) > max(band.gold, FIGURES.starting_gold):
        raise Refusal(note("over_starting_gold", amount=FIGURES.starting_gold), orders[0].line)
    if band.first_round:
        battle_report.query_totals(play, player, totals)
    band.supplied(*totals.changes)
    if battle and not battle.result:
        battle_report.queue_totals(play, player, totals)
        return
    _enter(play, player, totals)
    play.answer.extend(answer_applied(band, totals))


def _enter(play: Play, player: PlayerId, totals: Totals) -> None:
    now = play.state.round
    battle_report.enter_totals(play, player, totals)
    if now.sequence_ahead(player):
        now.sequenced.append(player)
        now.totals_due = [name for name in now.totals_due if name != player]


def run_what_is_due(play: Play) -> None:
    state = play.state
    for player in report_checks.ready_to_roll(state):
        if battle := state.round.battle_of(player):
            outcome = battle_report.open_sequence(play, player, battle)
            sequence.run(context_for(play, player), state.round.casualties[player], outcome)
            state.bands[player].recount(state.rulebook)
