"""Messages that pass through the referee, so that nobody needs anybody's address."""

import re

from pbm.engine.notes import note
from pbm.engine.orders import order
from pbm.engine.protocol import Refusal
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.runtime import incidents
from pbm.worker.runtime.shared_words import ALL
from pbm.worker.runtime.subjects import without_codes

LONGEST_MESSAGE = 4000


@handles("TELL", "ANONYMOUS")
def tell(request: OrderRequest) -> None:
    referee = request.referee
    allowed, anonymous = referee.settings.messages, request.order.word == "ANONYMOUS"
    for given in request.orders:
        to_gm = given.values[0] not in (ALL, *referee.players)
        if not to_gm and allowed == "off":
            raise Refusal(note("messages_off"), given.line)
        if anonymous and (to_gm or allowed != "anonymous"):
            raise Refusal(note("messages_signed"), given.line)
        _fit(given.values[1])
    for given in request.orders:
        to, text = given.values[0], _without_addresses(request, _fit(given.values[1]))
        if to in referee.players or to == ALL:
            kind = f"message_{'anonymous' if anonymous else 'signed'}_{'one' if to in referee.players else 'all'}"
            readers = [to] if to in referee.players else [one for one in referee.players if one != request.player]
            writer = {} if anonymous else {"player": request.player, "reply": order("TELL", request.player)}
            referee.tell(note(kind, text=text, **writer), *readers)
        else:
            what = note("message_to_gm", player=request.player, text=text)
            incidents.tell_gms(referee.club, referee.campaign, note("subject_message", player=request.player), what)
        request.say(note("message_sent", to=to, text=text))


@handles("ANNOUNCE")
def announce(request: OrderRequest) -> None:
    request.referee.tell_everyone(note("announcement", text=_fit(request.values[0])))


def _fit(text: str) -> str:
    """On one line, where no part of it can pass for an order in a reply."""
    if len(text) > LONGEST_MESSAGE:
        raise Refusal(note("message_too_long", most=LONGEST_MESSAGE))
    return without_codes(" ".join(text.split()))


def _without_addresses(request: OrderRequest, text: str) -> str:
    """A signature may bring the writer's address along."""
    addresses = "|".join(re.escape(address) for seat in request.referee.seats for address in seat.addresses)
    return re.sub(addresses, "…", text, flags=re.IGNORECASE)
