"""The GM lets in a late move: the moves close again with it, and what was ordered since is carried out anew."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from pbm.engine.notes import note
from pbm.engine.orders import Order, order
from pbm.engine.parsing.order_text import Group, parse_orders
from pbm.engine.protocol import GM, Input, Join, LastTurn, Leave, Orders, Proceed, Refusal, Resolve, Withdraw
from pbm.mail.parsing.parsed_mail import parse_mail
from pbm.store import journal
from pbm.store.models import Incoming, Journal, Seat, Snapshot
from pbm.worker.campaign.receipt import Receipt
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders import held_orders
from pbm.worker.orders.grouping import last_version, read_strictly, readable_groups
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.outbound.dice_hashes import tell_new_hashes
from pbm.worker.runtime import subjects
from pbm.worker.runtime.shared_words import is_shared, is_the_games

# Once the next turn is open, a mail that names no turn is for that one, unless it came this soon.
_LIKELY_LATE = timedelta(hours=6)
_ABOUT_A_PLAYER: dict[str, Callable[[str], Input]] = {"join": Join, "leave": Leave, "withdraw": Withdraw}
_PLAIN: dict[str, Input] = {"lastturn": LastTurn(), "proceed": Proceed()}


@dataclass(frozen=True)
class _Close:
    """The moves that closed last: the state just before, and what has been journalled `since`."""

    snapshot: Snapshot
    state: Any
    since: list[Journal]


@handles("ADMIT")
def admit(request: OrderRequest) -> None:
    referee, seat = request.referee, request.named_seat()
    request.needs_running_campaign()
    if referee.played_by(request.seat) is seat:
        raise Refusal(note("deputy_decides"))
    close = _open_to_late_moves(referee, seat)
    others: list[Group] = []
    if request.values[1:]:
        groups = readable_groups(
            referee, seat.player, read_strictly(referee, seat.player, request.values[1]), Receipt()
        )
        move = _move_among(referee, close, seat, groups)
    else:
        move, others = _mailed_move(referee, close, seat)
    if not move:
        raise Refusal(note("admit_no_move", player=seat.player, turn=close.snapshot.turn))
    _close_again(referee, close, seat, [move, *others])
    referee.tell_everyone(note("move_admitted", player=seat.player, turn=close.snapshot.turn, orders=move.orders))


def offer_to_gm(request: OrderRequest) -> None:
    """For orders that were refused as late. If they are a move that was missing, the GM hears how to let it in."""
    referee, seat = request.referee, request.seat
    try:
        close = _open_to_late_moves(referee, seat)
        is_move = _move_among(referee, close, seat, [Group("", list(request.orders))])
    except Refusal:
        return
    if is_move and _owes_move(referee, close.state, seat):
        referee.tell(note("late_move_came", player=seat.player, admit=order("ADMIT", seat.player)), GM)
        referee.gm_must_hear = True
        request.say(note("late_move_passed_on"))


def _open_to_late_moves(referee: Referee, seat: Seat) -> _Close:
    campaign, game = referee.campaign, referee.game
    if not is_the_games(game, "ADMIT", gm=True) or campaign.locked:
        raise Refusal(note("admit_nothing_closed"))
    recent = Snapshot.campaign == campaign, ~Snapshot.undone, Snapshot.turn >= campaign.turn - 1
    for snapshot in Snapshot.select().where(*recent).order_by(Snapshot.id.desc()):
        state = game.load(snapshot.state, snapshot.state_format)
        if not any(wait.sealed for wait in game.waits(state)):
            continue
        if isinstance(outcome := referee.dry_run(referee.state, Orders(GM, [order("ADMIT", seat.player)])), Refusal):
            raise outcome
        since = [entry for entry, undone in journal.history(campaign) if entry.id > snapshot.journal_end and not undone]
        if any(entry.kind == "reload" for entry in since):
            raise Refusal(note("admit_after_reload", rewind=order("REWIND", snapshot.turn)))
        return _Close(snapshot, state, since)
    raise Refusal(note("admit_nothing_closed"))


def _owes_move(referee: Referee, state: Any, seat: Seat) -> bool:
    return any(wait.sealed and seat.player in wait.owed_by for wait in referee.game.waits(state))


def _games_groups(referee: Referee, groups: Sequence[Group]) -> list[Group]:
    return [
        last_version(referee.game, group)[0]
        for group in groups
        if not is_shared(group.orders[0].word, gm=False, game=referee.game)
    ]


def _move_among(referee: Referee, close: _Close, seat: Seat, groups: Sequence[Group]) -> Group | None:
    """The group that would have met the sealed wait. Raises the Refusal of a move that was late and illegal too."""
    withdrawn = referee.dry_run(close.state, Withdraw(seat.player or ""))
    state = close.state if isinstance(withdrawn, Refusal) else withdrawn.state
    if not _owes_move(referee, state, seat):
        return None
    first_words = {option[0].word for option in referee.game.options(state, seat.player or "")[:1]}
    move_groups = {spec.group for spec in referee.game.orders if spec.word in first_words}
    for group in _games_groups(referee, groups):
        step = referee.dry_run(state, Orders(seat.player, group.orders, confirmed=True))
        if isinstance(step, Refusal):
            if group.name in move_groups:
                raise step
        elif not _owes_move(referee, step.state, seat):
            return group
    return None


def _mailed_move(referee: Referee, close: _Close, seat: Seat) -> tuple[Group | None, list[Group]]:
    """The latest move that was mailed for that turn and not carried out, and the like orders that came with it."""
    turn = close.snapshot.turn
    entries = (one for n in (turn, turn + 1) for one in journal.entries(referee.campaign, n, journal.ORDERS))
    done = [[one["line"] for one in entry["orders"]] for entry in entries if entry["speaker"] == seat.player]
    for mail in _mails_for(referee, close, seat):
        groups = readable_groups(referee, seat.player, parse_orders(mail.text, referee.grammar(seat.player)), Receipt())
        if move := _move_among(referee, close, seat, groups):
            if mail.arrived_at <= close.snapshot.taken_at and [one.line for one in move.orders] in done:
                break
            left_out = [g for g in _games_groups(referee, groups) if [one.line for one in g.orders] not in done]
            return move, [group for group in left_out if group.name != move.name]
    return None, []


def _mails_for(referee: Referee, close: _Close, seat: Seat) -> Iterator[Incoming]:
    """Newest first. Those with no code in their subject come last, as anybody may have written them."""
    snapshot = close.snapshot
    earlier = Snapshot.campaign == referee.campaign, ~Snapshot.undone, Snapshot.turn < snapshot.turn
    previous = Snapshot.select(Snapshot.taken_at).where(*earlier).order_by(Snapshot.id.desc()).first()
    opened = previous.taken_at if previous else referee.campaign.started_at
    without_code = []
    for mail in Incoming.where("seat_id = ? AND arrived_at >= ? ORDER BY arrived_at DESC", seat.id, opened):
        subject = parse_mail(bytes(mail.content), referee.club.quote_markers, truncated=mail.truncated).subject
        named = subjects.parse_tag(subject, seat.code).turn
        is_in_time = referee.campaign.turn == snapshot.turn or mail.arrived_at < snapshot.taken_at + _LIKELY_LATE
        if named == snapshot.turn:
            yield mail
        elif named is None and is_in_time:
            without_code.append(mail)
    yield from without_code


def _close_again(referee: Referee, close: _Close, seat: Seat, groups: Sequence[Group]) -> None:
    campaign, snapshot = referee.campaign, close.snapshot
    turn_before, opened_at = campaign.turn, campaign.turn_opened_at
    # The seed of a turn that has closed is published.
    if seed_is_out := turn_before != snapshot.turn:
        journal.renew_seeds(campaign, snapshot.turn)
    referee.undo_to(snapshot)
    for held in held_orders.open_for(seat):
        if not held.on_time:
            held.status = "cancelled"
            held.save()
    seat.missed_turns = [turn for turn in seat.missed_turns if turn != snapshot.turn]
    seat.save()
    for group in groups:
        _play_again(referee, snapshot.turn, Orders(seat.player, group.orders, confirmed=True))
    referee.play(Resolve())
    for entry in close.since:
        if given := _input_of(entry):
            _play_again(referee, entry.turn, given)
    referee.play(Proceed())
    if campaign.turn == turn_before:
        campaign.turn_opened_at = opened_at
        campaign.save()
    if seed_is_out:
        tell_new_hashes(referee)


def _input_of(entry: Journal) -> Input | None:
    """Deadlines that closed are left out: whatever they settled is asked again."""
    content = entry.content
    if entry.kind == journal.ORDERS:
        orders = [Order.model_validate(one) for one in content["orders"]]
        return Orders(content["speaker"], orders, confirmed=True, by_gm=content.get("by_gm", False))
    if entry.kind in _ABOUT_A_PLAYER:
        return _ABOUT_A_PLAYER[entry.kind](content["player"])
    return _PLAIN.get(entry.kind)


def _play_again(referee: Referee, turn: int, given: Input) -> None:
    """Whoever gave orders that no longer stand is told."""
    told = len(referee.happenings)
    if not isinstance(given, Orders | Withdraw) or turn == referee.campaign.turn:
        outcome = referee.play(given)
    else:
        outcome = Refusal(note("admit_turn_reopened", turn=referee.campaign.turn))
    if isinstance(given, Orders) and given.speaker is GM:
        # The GM's corrections were announced when they were made.
        del referee.happenings[told:]
    if isinstance(outcome, Refusal) and isinstance(given, Orders):
        referee.tell(note("admit_dropped", orders=given.orders, why=outcome.why), given.speaker)
