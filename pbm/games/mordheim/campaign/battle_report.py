"""What a player sends after a battle: the casualties and loot of a roster, or the totals of a warband on paper."""

from collections.abc import Sequence
from typing import Any

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, order
from pbm.engine.protocol import Document, PlayerId, Refusal, Report
from pbm.games.mordheim.campaign.battle import Battle
from pbm.games.mordheim.campaign.state import Campaign, CampaignPlay
from pbm.games.mordheim.post_battle import exploration, sequence
from pbm.games.mordheim.post_battle.sequence import BattleOutcome, Casualties
from pbm.games.mordheim.post_battle.table_dice import DICE_WORDS
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.totals import Totals, answer_queued, apply_totals, count_of, totals_of

Play = CampaignPlay[Any]
# More than one turn could bring: a rating, and apart from the sale of shards, gold.
_MOST_GAINED = {"rating": 100, "gold": 300, "shards": 15}
_MOST_FOR_A_SHARD = 45


def report_of(play: Play, player: PlayerId) -> Casualties:
    report: Casualties = play.state.record.casualties.setdefault(player, Casualties())
    return report


def take_casualties(play: Play, context: WarbandContext, orders: Sequence[Order]) -> None:
    player = context.player
    record, roster = play.state.record, play.state.players[player].roster
    if not roster:
        raise Refusal(note("roster_is_on_paper"), orders[0].line)
    if not record.sequence_ahead(player):
        raise Refusal(note("already_rolled" if player in record.sequenced else "no_battle_yours"), orders[0].line)
    check_table_dice_allowed(play.state, orders)
    sequence.amend(context, report_of(play, player), orders)


def check_table_dice_allowed(state: Campaign, orders: Sequence[Order]) -> None:
    if (lines := [one.line for one in orders if one.word in DICE_WORDS]) and not state.takes_table_dice:
        raise Refusal(note("no_table_dice"), " / ".join(lines))


def check_exploration(play: Play, context: WarbandContext, orders: Sequence[Order]) -> None:
    """The number of dice, as far as the report so far settles it. The sequence makes up for any later change."""
    player = context.player
    battle, given = play.state.record.battle_of(player), [one for one in orders if one.word == "EXPLORATION"]
    if not given:
        return
    report, result = report_of(play, player), battle.result or battle.claims.get(player)
    heroes = [hero for hero in context.roster.heroes if hero.is_fit and not report.fallen(hero)]
    outcomes = [result.winner == player] if result else [False, True]
    counts = [exploration.dice_due(context, heroes, won) for won in outcomes]
    # A henchman who is promoted explores with the heroes.
    promoted = sum(group.key in report.dice.advances for group in context.roster.of_role("group"))
    fewest = min(counts[0][0], context.rulebook.tables.most_dice) if report.filed else 0
    if not fewest <= len(report.dice.exploration) <= sum(counts[-1]) + promoted:
        why = note("exploration_miscounted", n=sum(counts[-1]), given=len(report.dice.exploration), heroes=len(heroes))
        raise Refusal(why, given[0].line)


def _whole_report(state: Campaign, player: PlayerId) -> list[Note]:
    record, band = state.record, state.players[player]
    if player in record.queued_totals:
        return [note("report_totals", **answer_queued(band, record.queued_totals[player]).values)]
    report = record.casualties.get(player)
    return sequence.describe(state.rulebook, band.roster, report) if band.roster and report else []


def show_to_foes(play: Play, before: Campaign, player: PlayerId) -> None:
    """Those who have yet to agree see all that this player has reported, and again whenever it changes."""
    battle, earlier = play.state.record.battle_of(player), before.record.battle_of(player)
    if not (battle and earlier) or battle.result or player not in battle.claims:
        return
    said, shown = _whole_report(play.state, player), _whole_report(before, player) if player in earlier.claims else []
    is_new = battle.claims_opened != earlier.claims_opened
    if said and (is_new or said != shown):
        foes = play.state.speakers_for([side for side in battle.present if side != player])
        play.tell(note("foe_reported", player=player, report=said), *filter(None, foes), can_wait=True)
    if shown and said != shown and not is_new and battle.standing_claim:
        # An agreement that is on its way was to the earlier report.
        battle.claims_opened += 1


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


def query_totals(play: Play, player: PlayerId, totals: Totals) -> None:
    """Asks about a total that looks like a slip of the finger. If its player insists, the GM is told."""
    band = play.state.players[player]
    for count, most in _MOST_GAINED.items():
        before, change = count_of(band, count), totals.changes.get(count, 0)
        most += _MOST_FOR_A_SHARD * band.shards if count == "gold" else 0
        collapses = count == "rating" and 4 * (before + change) < before
        if count in band.missing or not (change > most or collapses):
            continue
        values = {"field": count, "before": before, "after": before + change}
        if not play.confirmed:
            raise Refusal(note("total_is_odd", **values), kind="doubtful")
        undo = order("SET", player, count, before)
        play.state.record.odd_totals[player] = note("concern_odd_total", player=player, example=undo, **values)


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


def announce_scenario(play: Play, chooser: PlayerId, battle: Battle, what: Note, sheet: Document) -> None:
    """Its players get the sheet again, unless they have played already. The receipt tells the chooser `what`."""
    subject = note("subject_scenario", place=battle.place)
    for player in () if battle.claims or battle.result else filter(None, play.state.speakers_for(battle.present)):
        view = {"what": what, "is_own_choice": player == chooser}
        play.reports.append(Report(player, subject, "mail/scenario.txt", view, [sheet]))
