"""Recognises an automatic responder that no header gives away, by its answering each of our answers alike."""

from pbm.engine.parsing.order_text import ParsedOrders
from pbm.engine.text import folded_words
from pbm.mail.parsing.parsed_mail import ParsedMail
from pbm.store.models import Incoming, Outgoing, Seat

_ANSWERS_TO_ONE_TEXT = 2
# A person too may write one sentence again with another number in it, so that gets one more answer.
_ANSWERS_TO_ONE_WORDING = 3
_FEWEST_WORDS = 4


def is_from_responder(
    seat: Seat, parsed: ParsedMail, answered: Outgoing | None, text: str, found: ParsedOrders
) -> bool:
    """Whether the seat's last mails in this turn all said what this one says. A mail with real orders never is."""
    # "Away until 5 April" is an order, and what a responder says.
    if any(one.word != "AWAY" for one in found.orders) or parsed.files:
        return False
    wording = _wording(text)
    is_short = len(wording) < _FEWEST_WORDS
    # A plain "yes" may answer three questions in a row.
    if is_short and (parsed.refused or parsed.unopened or (answered and answered.metadata.held)):
        return False
    latest = "seat_id = ? AND status = 'done' AND arrived_at >= ? ORDER BY id DESC LIMIT ?"
    since = seat.campaign.turn_opened_at
    earlier = [mail.text for mail in Incoming.where(latest, seat.id, since, _ANSWERS_TO_ONE_WORDING)]
    if earlier[:_ANSWERS_TO_ONE_TEXT] == [text] * _ANSWERS_TO_ONE_TEXT:
        return True
    return not is_short and list(map(_wording, earlier)) == [wording] * _ANSWERS_TO_ONE_WORDING


def _wording(text: str) -> list[str]:
    """Less the times and ticket numbers, which change from one answer to the next."""
    return [word for piece in text.split() if not any(map(str.isdigit, piece)) for word in folded_words(piece)]
