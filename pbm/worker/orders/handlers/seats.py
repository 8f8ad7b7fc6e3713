"""Order words that remove or replace a player, or change their address or code."""

import re
from collections.abc import Iterable, Sequence

from pbm.club.fields import is_address
from pbm.engine.notes import Note, note
from pbm.engine.protocol import Leave, Refusal
from pbm.mailboxes import mailbox_of
from pbm.store.erasure import erase_traces
from pbm.store.models import Outgoing, Seat
from pbm.store.sql import run
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.receipt import Receipt, Reply
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders import held_orders
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.outbound.players_guide import attach_guide
from pbm.worker.runtime import incidents
from pbm.worker.runtime.outbox import NOTE, UNSENT, queue
from pbm.worker.runtime.subjects import new_code


@handles("LEAVE")
def leave(request: OrderRequest) -> None:
    request.ask_first(note("sure_to_leave"))
    _unseat(request, request.seat, note("you_have_left"))


@handles("REMOVE")
def remove(request: OrderRequest) -> None:
    seat = request.named_seat()
    request.ask_first(note("sure_to_remove", player=seat.player))
    _unseat(request, seat, note("you_were_removed"))


@handles("REPLACE")
def replace_player(request: OrderRequest) -> None:
    """The warband, its name in the campaign and its sealed orders pass on; the old code and mail do not."""
    old, addresses = request.named_seat(), _addresses(request)
    is_shared = _ask_if_shared(request, old, addresses)
    close_seat(request, old, note("you_were_replaced"))
    seat = request.referee.add_seat(old.player, addresses)
    seat.locked_turns = old.locked_turns
    seat.save()
    mail = welcome(request.referee, seat, note("you_replace", player=old.player))
    if is_shared:
        _leave_out_secrets(mail)
    others = [other.player for other in request.referee.seats if other is not seat]
    request.referee.tell(note("player_replaced", player=old.player), *others, can_wait=True)


@handles("ADDRESS")
def change_address(request: OrderRequest) -> None:
    """The code changes unless the same people keep the seat."""
    referee, seat, addresses = request.referee, request.named_seat(), _addresses(request)
    is_shared = _ask_if_shared(request, seat, addresses)
    waiting = _unsent_to(seat)
    dropped = [old for old in seat.addresses if mailbox_of(old) not in map(mailbox_of, addresses)]
    for old in dict.fromkeys([seat.addresses[0], *dropped]):
        if (is_shared or old != addresses[0]) and not incidents.exists(incidents.unreachable_key(old)):
            context = {"what": note("your_mail_goes_to", player=seat.player, addresses=addresses), "no_footer": True}
            queue(referee.club, referee.campaign, seat, note("subject_seat"), NOTE, context, recipient=old)
    # Mail to a mistyped address may have reached somebody else, and then nothing bounced.
    was_cut_off = seat.addresses[0] in dropped or incidents.exists(incidents.unreachable_key(seat.addresses[0]))
    _forget_troubles(seat)
    seat.addresses = addresses
    seat.save()
    # What was written for the player before now may hold their secrets, so it never goes to a shared address.
    earlier = referee.replies.pop(seat.id, None)
    if is_shared:
        waiting = []
    elif earlier:
        referee.replies[seat.id] = Reply(seat, earlier.receipt, addresses[0])
    for unsent in waiting:
        unsent.recipient, unsent.next_try_at = addresses[0], referee.club.now
        unsent.save()
    mail = referee.write_to(seat)
    mail.said.append(note("your_address_is", addresses=addresses))
    mail.wants_position, mail.title = True, note("subject_seat")
    request.say(note("address_changed", player=seat.player, addresses=addresses))
    if was_cut_off and seat.player:
        deadlines.give_a_day(referee, seat.player, "because_of_a_new_address")
    if dropped or is_shared:
        _change_code(seat, waiting)
        mail.said.append(note("your_code_is_new"))
        request.say(note("code_reissued", player=seat.player))
    if is_shared:
        held_orders.cancel_all(seat)
        _leave_out_secrets(mail)


@handles("REISSUE")
def reissue(request: OrderRequest) -> None:
    seat = request.named_seat() if request.values else request.seat
    _change_code(seat, _unsent_to(seat))
    held_orders.cancel_all(seat)
    mail = request.referee.write_to(seat)
    mail.said.append(note("your_code_is_new"))
    mail.title = note("subject_seat")
    if seat is not request.seat:
        request.say(note("code_reissued", player=seat.player))


@handles("ERASE")
def erase(request: OrderRequest) -> None:
    name = request.values[0]
    gone = [seat for seat in request.referee.every_seat if (seat.player, seat.status) == (name, "left")]
    if not gone:
        raise Refusal(note("erase_only_departed", player=name))
    request.ask_first(note("sure_to_erase", player=name))
    for seat in gone:
        erase_traces(seat)
    request.say(note("erased", player=name))


def welcome(referee: Referee, seat: Seat, greeting: Note) -> Receipt:
    mail = referee.write_to(seat)
    mail.said.append(greeting)
    mail.wants_position = mail.wants_help = True
    mail.title = note("subject_welcome")
    attach_guide(referee, mail)
    if seat.player:
        deadlines.give_a_day(referee, seat.player, "because_of_a_new_player")
    return mail


def close_seat(request: OrderRequest, seat: Seat, farewell: Note) -> None:
    """From now on the seat's code does nothing, and its mail is anybody's."""
    referee = request.referee
    run(f"UPDATE outgoing SET status = 'dropped' WHERE seat_id = ? AND {UNSENT}", seat.id)
    said = [farewell, *([note("gm_reason", reason=request.order.reason)] if request.order.reason else [])]
    context = {"what": note("sentences", sentences=said), "no_footer": True}
    queue(referee.club, referee.campaign, seat, note("subject_seat"), NOTE, context)
    held_orders.cancel_all(seat)
    _forget_troubles(seat)
    seat.status, seat.standing, seat.application = "left", [], []
    seat.save()


def seats_held_by(addresses: Iterable[str], seats: Sequence[Seat]) -> list[Note]:
    """A warning for each of these seats that one of the addresses has already."""
    return [
        note("address_has_seat", address=address, who=seat.player or note("the_gm"))
        for address in addresses
        for seat in seats
        if mailbox_of(address) in map(mailbox_of, seat.addresses)
    ]


def _ask_if_shared(request: OrderRequest, seat: Seat, addresses: Sequence[str]) -> bool:
    """Whether the seat would go to somebody who has another, and so is not meant to know its secrets."""
    added = [address for address in addresses if mailbox_of(address) not in map(mailbox_of, seat.addresses)]
    if warnings := seats_held_by(added, [other for other in request.referee.every_seat if other.status != "left"]):
        why = note("sure_to_share_seat", player=seat.player, warnings=warnings)
        request.ask_first(why)
        request.say(why)
    return bool(warnings)


def _leave_out_secrets(mail: Receipt) -> None:
    mail.wants_position = mail.wants_help = False
    mail.said.append(note("secrets_left_out"))


def _unsent_to(seat: Seat) -> list[Outgoing]:
    """Not the mail to a former address, which must never get a new code."""
    queued = Outgoing.where(f"seat_id = ? AND {UNSENT}", seat.id)
    return [mail for mail in queued if mail.recipient in seat.addresses]


def _change_code(seat: Seat, waiting: Iterable[Outgoing]) -> None:
    old, seat.code = seat.code, new_code()
    seat.save()
    for unsent in waiting:
        unsent.tag = unsent.tag.replace(old, seat.code)
        unsent.save()


def _unseat(request: OrderRequest, seat: Seat, farewell: Note) -> None:
    request.play(Leave(seat.player or ""))
    close_seat(request, seat, farewell)
    request.referee.tell_everyone(note("player_left", player=seat.player), can_wait=True)


def _addresses(request: OrderRequest) -> list[str]:
    found = list(dict.fromkeys(re.findall(r"[^\s<>,;:()\[\]]+@[^\s<>,;:()\[\]]*\w", request.values[1].lower())))
    if not found or not all(map(is_address, found)):
        raise Refusal(note(f"usage_{request.order.word.lower()}"))
    club = request.referee.club.settings.address
    if mailbox_of(club) in map(mailbox_of, found):
        raise Refusal(note("address_is_the_clubs", address=club))
    return found


def _forget_troubles(seat: Seat) -> None:
    for address in seat.addresses:
        incidents.clear(incidents.unreachable_key(address))
