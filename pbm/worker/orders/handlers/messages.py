"""Messages that pass through the referee, so that nobody needs anybody's address."""

import re

from pbm.engine.notes import note
from pbm.engine.protocol import GM, Refusal
from pbm.store.mail_metadata import MailMetadata
from pbm.store.models import Seat
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.runtime.outbox import NOTE, queue
from pbm.worker.runtime.shared_words import ALL
from pbm.worker.runtime.subjects import without_codes

LONGEST_MESSAGE = 4000


@handles("TELL", "ANONYMOUS")
def tell(request: OrderRequest) -> None:
    referee, seat = request.referee, request.seat
    allowed, anonymous = referee.settings.messages, request.order.word == "ANONYMOUS"
    for given in request.orders:
        with_gm = seat.player is GM or given.values[0] not in (ALL, *referee.players)
        if not with_gm and allowed == "off":
            raise Refusal(note("messages_off"), given.line)
        if anonymous and (with_gm or allowed != "anonymous"):
            raise Refusal(note("messages_signed"), given.line)
        _fit(given.values[1])
    for given in request.orders:
        to, text = given.values
        names = [one for one in referee.players if one != seat.player] if to == ALL else [to]
        for reader in referee.seats:
            if reader.player in (names if to in (ALL, *referee.players) else [GM]):
                pass_on(referee, seat, reader, text, anonymous=anonymous, to_all=to == ALL)
        request.say(note("message_sent", to=to, text=_without_addresses(referee, _fit(text))))


def pass_on(
    referee: Referee,
    writer: Seat,
    reader: Seat,
    text: str,
    anonymous: bool = False,
    to_all: bool = False,
    sender: str = "",
) -> None:
    """In a mail of its own, so that a reply reaches the writer. `sender` is an address to show beside the name."""
    text, name = _fit(text), writer.player or note("the_gm")
    text = text if reader.player is GM else _without_addresses(referee, text)
    if anonymous:
        what, subject = note(f"message_anonymous_{'all' if to_all else 'one'}", text=text), note("subject_unsigned")
    else:
        kind = "message_from_player" if sender else "message_to_all" if to_all else "message_to_gm"
        what = note(kind, player=name, text=text, address=sender) if writer.player else note("message_of_gm", text=text)
        subject = note("subject_message", player=name) if writer.player else note("subject_message_of_gm")
    metadata = MailMetadata(reply_to=writer.id, is_anonymous=anonymous)
    context = {"what": what, "can_reply": True}
    queue(referee.club, referee.campaign, reader, subject, NOTE, context, metadata=metadata)


@handles("ANNOUNCE")
def announce(request: OrderRequest) -> None:
    request.referee.tell_everyone(note("announcement", text=_fit(request.values[0])))


def _fit(text: str) -> str:
    """On one line, where no part of it can pass for an order in a reply."""
    if len(text) > LONGEST_MESSAGE:
        raise Refusal(note("message_too_long", most=LONGEST_MESSAGE))
    return without_codes(" ".join(text.split()))


def _without_addresses(referee: Referee, text: str) -> str:
    """A signature may bring the writer's address along."""
    addresses = "|".join(re.escape(address) for seat in referee.seats for address in seat.addresses)
    return re.sub(addresses, "…", text, flags=re.IGNORECASE)
