"""An answer to an earlier question, which would settle a later one that its writer may not have seen.

APPROVE Ada does not say which roster, nor PASS which attack. The mail that they answer does.
"""

from collections.abc import Sequence

from pydantic_core import to_jsonable_python

from pbm.engine.orders import Order
from pbm.engine.parsing.order_text import Group
from pbm.engine.protocol import GM, Option
from pbm.store.mail_metadata import MailMetadata
from pbm.store.models import Outgoing, Seat
from pbm.worker.campaign.decisions import decisions, options_of
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders import held_orders


def is_stale(referee: Referee, seat: Seat, group: Group, answered: Outgoing | None) -> bool:
    shown = answered.metadata if answered else MailMetadata()
    if seat.player is GM:
        return _decides_unseen(referee, seat, group.orders[0], shown)
    # Any other order is late by the time that its question is asked again.
    words = {one.word for one in group.orders} & {spec.word for spec in referee.game.orders if spec.any_turn}
    return any(option[0].word in words for option in shown.options) and _was_asked_again(referee, seat, shown)


def _was_asked_again(referee: Referee, seat: Seat, shown: MailMetadata) -> bool:
    """Whether the player now owes, in the very same words, something other than what that mail asked."""
    known, wordings = {owed.wait for owed in shown.owed}, [to_jsonable_python(owed.what) for owed in shown.owed]
    newer = (wait for wait in referee.waits if seat.player in wait.owed_by and wait.id not in known)
    return any(to_jsonable_python(wait.what) in wordings for wait in newer)


def _decides_unseen(referee: Referee, seat: Seat, given: Order, shown: MailMetadata) -> bool:
    """A GM may answer any mail with a decision that they have been shown, unless that mail asked for another."""
    if not given.values or given.values[0].isdecimal():
        # A number says which one is meant.
        return False
    asked = {key for key, options in shown.decisions.items() if _is_among(given, options)}
    settled = {key for key, what in decisions(referee).items() if _is_among(given, options_of(what))}
    if settled:
        return settled.isdisjoint(asked or seat.told)
    # With nothing else to decide, APPROVE and a name would go to that player's held order.
    named = referee.seat_of(given.values[0]) if asked and given.word in ("APPROVE", "REFUSE") else None
    return bool(named and held_orders.open_for(named))


def _is_among(given: Order, options: Sequence[Option]) -> bool:
    """A third value, such as a price, is only an example."""
    return any((one.word, one.values[:2]) == (given.word, given.values[:2]) for option in options for one in option)
