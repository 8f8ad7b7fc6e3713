"""An answer to an earlier question, which would settle a later one that its writer may not have seen.

APPROVE Ada does not say which roster, nor PASS which attack. The mail that they answer does.
"""

from itertools import zip_longest
from typing import Any

from pydantic_core import to_jsonable_python

from pbm.engine.orders import Order
from pbm.engine.parsing.order_text import Group
from pbm.engine.protocol import GM, View
from pbm.store.models import Outgoing, Seat
from pbm.worker.campaign.decisions import decisions
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders import held_orders
from pbm.worker.outbound.offers import options_in


def is_stale(referee: Referee, seat: Seat, group: Group, answered: Outgoing | None) -> bool:
    if seat.player is GM:
        return _decides_unseen(referee, seat, group.orders[0], answered.context if answered else {})
    # Any other order is late by the time that its question is asked again.
    words = {one.word for one in group.orders} & {spec.word for spec in referee.game.orders if spec.any_turn}
    return bool(words and answered and _was_asked_again(referee, seat, words, answered.context))


def _was_asked_again(referee: Referee, seat: Seat, words: set[str], shown: View) -> bool:
    """Whether the player now owes, in the very same words, something other than what that mail asked."""
    asked = shown.get("owed", [])
    known, wordings = {duty.get("wait") for duty in asked}, [duty["what"] for duty in asked]
    fresh = (wait for wait in referee.waits if seat.player in wait.owed_by and wait.id not in known)
    return any(to_jsonable_python(wait.what) in wordings for wait in fresh) and any(
        option[0].word in words for option in options_in(shown.get("options", []))
    )


def _decides_unseen(referee: Referee, seat: Seat, given: Order, shown: View) -> bool:
    """A GM may answer any mail with a decision that they have been shown, unless that mail asked for another."""
    if not given.values or given.values[0].isdecimal():
        # A number says which one is meant.
        return False
    # An earlier pbm kept no keys in its mail.
    listed = zip_longest(shown.get("decision_keys", []), shown.get("decisions", []))
    asked = {key for key, what in listed if _offers(what, given)}
    settled = {key for key, what in decisions(referee).items() if _offers(to_jsonable_python(what), given)}
    if settled:
        return settled.isdisjoint(asked or seat.told)
    # With nothing else to decide, APPROVE and a name would go to that player's held order.
    named = referee.seat_of(given.values[0]) if asked and given.word in ("APPROVE", "REFUSE") else None
    return bool(named and held_orders.open_for(named))


def _offers(decision: Any, given: Order) -> bool:
    """A third value, such as a price, is only an example."""
    offered = (one for option in options_in(decision) for one in option)
    return any((one.word, one.values[:2]) == (given.word, given.values[:2]) for one in offered)
