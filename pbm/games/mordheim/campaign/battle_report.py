"""What a player sends after a battle: the casualties and loot of a roster, or the totals of a warband on paper."""

from collections.abc import Sequence
from typing import Any

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId, Refusal
from pbm.games.mordheim.campaign.battle import Battle
from pbm.games.mordheim.campaign.state import CampaignPlay
from pbm.games.mordheim.post_battle import sequence
from pbm.games.mordheim.post_battle.sequence import BattleOutcome, Casualties
from pbm.games.mordheim.warband.totals import Totals, answer_queued, apply_totals, totals_of

Play = CampaignPlay[Any]


def report_of(play: Play, player: PlayerId) -> Casualties:
    report: Casualties = play.state.record.casualties.setdefault(player, Casualties())
    return report


def take_casualties(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    record, roster = play.state.record, play.state.players[player].roster
    if not roster:
        raise Refusal(note("roster_is_on_paper"), orders[0].line)
    if not record.sequence_ahead(player):
        raise Refusal(note("already_rolled" if player in record.sequenced else "no_battle_yours"), orders[0].line)
    sequence.amend(play.state.rulebook, roster, report_of(play, player), orders)


def take_total_as_report(play: Play, player: PlayerId, given: Order) -> None:
    """A roster's totals are worked out here. After a battle these words can only mean a gain, or no casualties."""
    amount = given.values[0] if given.values else ""
    is_gain = (given.word == "SHARDS" and int(amount) >= 0) or (given.word == "GOLD" and amount.startswith("+"))
    if not (play.state.record.sequence_ahead(player) and (is_gain or given.word == "UNCHANGED")):
        raise Refusal(note("totals_are_kept"), given.line)
    report = report_of(play, player)
    if is_gain:
        report.loot = report.loot.model_copy(update={given.word.lower(): int(amount)})
    else:
        report.filed = True


def echo_casualties(play: Play, player: PlayerId) -> None:
    record, roster = play.state.record, play.state.players[player].roster
    if roster and record.sequence_ahead(player):
        report = record.casualties.get(player, Casualties())
        said = sequence.describe(play.state.rulebook, roster, report)
        play.answer += said if report.filed else [*said, note("casualties_missing")]


def file_unreported(play: Play, player: PlayerId) -> None:
    report_of(play, player).filed = True
    play.state.record.unreported.append(player)
    play.log(player, note("log_no_casualties"))


def open_sequence(play: Play, player: PlayerId, battle: Battle) -> BattleOutcome:
    """Logs the report for both sides. Captives go to the winner, or else the strongest, but never to neutrals."""
    state = play.state
    winner = battle.result.winner if battle.result else None
    foes = {side: battle.ratings.get(side, 0) for side in battle.present if side != player}
    captors = [side for side in foes if side in state.players]
    said = sequence.describe(state.rulebook, state.players[player].roster, report_of(play, player))
    play.log(player, note("log_reported", report=said))
    play.owed_summary.add(player)
    for_the_foe = note("foe_reported", player=player, report=said)
    play.not_urgent.append(for_the_foe)
    for other in captors:
        play.log(other, for_the_foe)
    state.record.sequenced.append(player)
    captor = max(captors, key=lambda side: (side == winner, foes[side]), default="")
    return BattleOutcome(winner == player, captor, battle.ratings[player], max(foes.values(), default=0))


def queue_totals(play: Play, player: PlayerId, totals: Totals) -> None:
    """They count once the battle's result stands."""
    queued = play.state.record.queued_totals
    queued[player] = queued.get(player, Totals()).amended_by(totals)
    play.answer.append(answer_queued(play.state.players[player], queued[player]))


def enter_totals(play: Play, player: PlayerId, totals: Totals) -> None:
    band = play.state.players[player]
    apply_totals(band, totals, note("ledger_totals"))
    play.log(player, note("log_totals", **totals_of(band)))


def drop_queued_totals(play: Play, player: PlayerId) -> None:
    if play.state.record.queued_totals.pop(player, None) is not None:
        play.tell(note("totals_dropped"), player)
