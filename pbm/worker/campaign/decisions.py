"""What waits for the GM, each with the line that settles it."""

import zlib
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, order
from pbm.engine.protocol import Option, Wait
from pbm.store.models import Held, Incoming, Seat
from pbm.store.sql import marks
from pbm.worker.campaign import meetings
from pbm.worker.campaign.deadlines import is_away
from pbm.worker.campaign.referee import Referee

_SILENT_TURNS = 3
# A held order is its owner's to confirm. The GM hears of it only when they do not.
OWNERS_TIME = timedelta(hours=24)


def decisions(referee: Referee) -> dict[str, Note]:
    """By a key that lasts as long as the matter does."""
    campaign = referee.campaign
    found = {wait.id: _with_date(referee, wait) for wait in referee.waits if not wait.deadline}
    if campaign.locked:
        found["locked"] = note("decide_locked", turn=campaign.turn)
    if campaign.restored_at:
        found |= _after_restore(referee)
    for seat in referee.every_seat:
        name = seat.player or ""
        if seat.status == "applicant":
            lines = [(order(word, name),) for word in ("APPROVE", "REFUSE")]
            what = note("decide_newcomer", name=name, address=seat.addresses[0], lines=lines)
            found[f"applicant/{seat.id}/{zlib.crc32(to_json(application_news(seat)))}"] = what
        elif seat.status == "active" and len(seat.missed_turns) >= _SILENT_TURNS and not is_away(referee, name):
            what = note("decide_silent", player=name, n=len(seat.missed_turns), remove=order("REMOVE", name))
            found[f"silent/{seat.id}/{seat.missed_turns[0]}"] = what
    players = [seat.id for seat in referee.seats if seat.player]
    unconfirmed = f"seat_id IN {marks(players)} AND status = 'open' AND NOT is_reading AND turn = ? AND asked_at <= ?"
    for held in Held.where(unconfirmed, *players, campaign.turn, referee.club.now - OWNERS_TIME):
        lines = [(order(word, held.id),) for word in ("APPROVE", "REFUSE")]
        player = referee.seat(held.seat_id).player
        found[f"held/{held.id}"] = note("decide_held", player=player, arrived=held.arrived_at, lines=lines)
    return found


def _with_date(referee: Referee, wait: Wait) -> Note:
    when = meetings.agreed_date(referee, wait)
    return note("decide_with_date", what=wait.what, when=when) if when and when > referee.club.now else wait.what


def options_of(decision: Note) -> list[Option]:
    """The orders among the values of a decision's note, which are those that would settle it."""
    return list(_options_in(to_jsonable_python(decision)))


def _options_in(value: Any) -> Iterator[Option]:
    """A list of orders is one option."""
    if _is_order(value):
        yield (Order.model_validate(value),)
    elif isinstance(value, list) and value and all(map(_is_order, value)):
        yield tuple(map(Order.model_validate, value))
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _options_in(inner)


def _is_order(value: Any) -> bool:
    return isinstance(value, dict) and "word" in value and "kind" not in value


def application_news(applicant: Seat) -> list[Any]:
    """What the game would tell the GM of these orders, such as a roster and its faults."""
    return [what for group in applicant.application for what in group.get("gm_news", [])]


def mail_to_review(referee: Referee) -> list[Incoming]:
    mine = Incoming.seat.in_([seat.id for seat in referee.every_seat])
    return list(Incoming.select().where(mine, Incoming.status == "review").order_by(Incoming.arrived_at, Incoming.id))


def _after_restore(referee: Referee) -> dict[str, Note]:
    found = {}
    for mail in mail_to_review(referee):
        writer = referee.seat(mail.seat_id or 0).player or note("the_gm")
        lines = [(order(word, mail.id),) for word in ("REPLAY", "SKIP")]
        found[f"review/{mail.id}"] = note("decide_review", writer=writer, arrived=mail.arrived_at, lines=lines)
    unsettled = found or Incoming.select().where(Incoming.status == "replay").exists()
    return {**found, "restored": note("decide_restored_mail" if unsettled else "decide_restored")}
