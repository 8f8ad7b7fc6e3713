"""Nothing is rolled after a battle until every roster in it has a report, and the kills fit the casualties.

Where that fails, the players are asked again, and then the GM.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from pbm.engine.copy_on_write import having
from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, order
from pbm.engine.protocol import GM, PlayerId, Wait
from pbm.games.mordheim.campaign.battle import AGREEING, Battle
from pbm.games.mordheim.campaign.battle_report import report_of
from pbm.games.mordheim.campaign.state import Campaign, CampaignPlay
from pbm.games.mordheim.post_battle.sequence import read_tally
from pbm.games.mordheim.warband.text_orders import roster_of

Play = CampaignPlay[Any]


def _rosters_in(state: Campaign, battle: Battle) -> list[PlayerId]:
    return list(having(state.players, "roster", among=battle.present))


def _unrolled(state: Campaign, battle: Battle) -> list[PlayerId]:
    """The warbands with a roster that have fought this battle, and not yet gone through its sequence."""
    if not (battle.result and battle.result.was_fought):
        return []
    sequenced = set(state.record.sequenced)
    left = [side for side in battle.present if side not in sequenced]
    return list(having(state.players, "roster", among=left)) if left else []


def _silent(state: Campaign, battle: Battle) -> list[PlayerId]:
    return [side for side in _unrolled(state, battle) if not state.record.has_filed(side)]


def _foes_fallen(state: Campaign, battle: Battle, side: PlayerId) -> int:
    reports = state.record.casualties
    return sum(reports[foe].models_fallen for foe in battle.present if foe != side and foe in reports)


def _most_kills(state: Campaign, player: PlayerId) -> int | None:
    """As far as the others have reported. None where a foe is on paper or neutral, and so lists no casualties."""
    battle = state.record.battle_of(player)
    return _foes_fallen(state, battle, player) if battle and _rosters_in(state, battle) == battle.present else None


def credible(state: Campaign, player: PlayerId, report: Sequence[Order]) -> list[Order]:
    """A bot's made-up report, without its kills if the foes' casualties so far do not bear them out."""
    roster, most = roster_of(state.players[player]), _most_kills(state, player)
    kills = sum(read_tally(state.rulebook, roster, one.values[0]).total() for one in report if one.word == "KILLS")
    return [one for one in report if one.word != "KILLS" or most is None or kills <= most]


def _discrepancies(state: Campaign, battle: Battle) -> list[Note]:
    """More casualties than kills is no fault: henchmen's kills go unreported, and so do falls."""
    if battle.reports_stand or not _unrolled(state, battle) or _silent(state, battle):
        return []
    found = []
    for side in _rosters_in(state, battle):
        report, most = state.record.casualties.get(side), _most_kills(state, side)
        if report and most is not None and (kills := sum(report.kills.values())) > most:
            found.append(note("kills_exceed", player=side, kills=kills, fallen=most))
    return found


def ready_to_roll(state: Campaign) -> list[PlayerId]:
    ready = {
        side
        for battle in state.record.battles
        if (sides := _unrolled(state, battle)) and not (_silent(state, battle) or _discrepancies(state, battle))
        for side in sides
    }
    return [player for player in state.players if player in ready] if ready else []


def waits(state: Campaign, first_id: str) -> Iterator[Wait]:
    """`first_id` begins the id of the first wait for a warband's report."""
    for battle in state.record.battles:
        yield from _waits_after(state, battle, first_id)


def _waits_after(state: Campaign, battle: Battle, first_id: str) -> Iterator[Wait]:
    number, place, fighters = state.record.number, battle.place, tuple(_unrolled(state, battle))
    if not fighters:
        return
    for player in _silent(state, battle):
        key, times_asked = f"{first_id}/{number}/{player}", battle.unanswered.get(player, 0)
        if not times_asked:
            yield Wait(key, note("owes_casualties"), (player,), "totals", concerns=(player,))
        elif times_asked == 1:
            yield Wait(f"{key}/again", note("owes_casualties_again"), (player,), "dispute", concerns=(player,))
        else:
            what = note("decide_unreported", player=player, place=place, approve=order("APPROVE", player))
            yield Wait(f"{key}/ruling", what, concerns=fighters)
    if found := _discrepancies(state, battle):
        if asked := tuple(side for side in fighters if side not in battle.restated):
            what = note("owes_recount", found=found)
            yield Wait(f"recount/{number}/{place}", what, asked, "dispute", concerns=fighters)
        else:
            what = note("decide_recount", place=place, found=found, approve=order("APPROVE", fighters[0]))
            yield Wait(f"recount/{number}/{place}/ruling", what, concerns=fighters)


def close_wait(play: Play, wait_id: str, first_id: str) -> None:
    for battle in play.state.record.battles:
        for wait in [wait for wait in _waits_after(play.state, battle, first_id) if wait.id == wait_id]:
            if _silent(play.state, battle):
                battle.unanswered[wait.owed_by[0]] = battle.unanswered.get(wait.owed_by[0], 0) + 1
            else:
                battle.restated += wait.owed_by


def take_answer(play: Play, player: PlayerId, orders: Sequence[Order]) -> list[Order]:
    """Any report answers a recount. Returns the orders without those that only stand by the earlier one."""
    battle = play.state.record.sequence_ahead(player)
    if not battle or not _discrepancies(play.state, battle):
        return list(orders)
    battle.restated = list(dict.fromkeys([*battle.restated, player]))
    return [one for one in orders if one.word not in (*AGREEING, "DISPUTE")]


def take_approval(play: Play, given: Order) -> bool:
    """The GM has the dice rolled on the reports as they are. Returns whether the order was about that."""
    state = play.state
    battle = state.record.battle_of(given.values[0]) if given.word == "APPROVE" else None
    if not battle or all(wait.deadline for wait in _waits_after(state, battle, "")):
        return False
    play.tell(note("reports_accepted", place=battle.place), *_unrolled(state, battle), GM)
    silent = _silent(state, battle)
    _accept(play, battle)
    for player in silent:
        play.tell(state.record.log[player][-1], player)
    return True


def accept_all(play: Play) -> None:
    for battle in play.state.record.battles:
        _accept(play, battle)


def _accept(play: Play, battle: Battle) -> None:
    battle.reports_stand = True
    for player in _silent(play.state, battle):
        _draw_casualties(play, battle, player)


def _draw_casualties(play: Play, battle: Battle, player: PlayerId) -> None:
    """Silence must not pay: a model is drawn for each kill that no other report accounts for."""
    record, report = play.state.record, report_of(play, player)
    reports = [record.casualties[side] for side in battle.present if side in record.casualties]
    kills = sum(sum(other.kills.values()) for other in reports if other is not report)
    explained = sum(other.models_fallen for other in reports) if battle.present[2:] else report.models_fallen
    members = [member for member in play.state.players[player].roster.members if member.is_fit]
    models = [member.key for member in members for _ in range(member.count - report.fallen(member))]
    drawn = max(0, min(kills - explained, len(models)))
    for number in range(drawn):
        key = play.dice.pick(f"random-model/{player}/out-{number + 1}", models)
        models.remove(key)
        report.out[key] = report.out.get(key, report.slain.get(key, 0)) + 1
    report.filed = True
    play.log(player, note("log_casualties_drawn") if drawn else note("log_no_casualties"))
    if not drawn:
        record.unreported.append(player)
