"""Carries out orders whose sender is beyond doubt."""

import re
from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import GM, Orders, Refusal
from pbm.store import journal
from pbm.store.models import Seat
from pbm.worker.campaign.receipt import Answer
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders.handlers import VERBS
from pbm.worker.orders.request import Act
from pbm.worker.runtime.shared_words import QUESTIONS, is_shared

# Their other values are addresses or sealed orders, and the list of interventions may be public.
_ONLY_THE_PLAYER_IS_RECORDED = ("ADDRESS", "REPLACE", "FOR")


def obey(
    referee: Referee, seat: Seat, orders: Sequence[Order], answer: Answer, confirmed: bool = False
) -> Refusal | None:
    """Carries out one group, or returns why not."""
    return carry_out(Act(referee, seat, orders, answer, carry_out, confirmed))


def carry_out(act: Act) -> Refusal | None:
    referee, first = act.referee, act.order
    turn, told_before = referee.campaign.turn, len(referee.happenings)
    is_gm = act.seat.player is GM
    try:
        if is_shared(first.word, is_gm):
            VERBS[first.word](act)
            _give_reason(act, told_before)
        else:
            _pass_to_game(act)
    except Refusal as refusal:
        refusal.line = refusal.line or first.line
        return refusal
    act.answer.slips += [one for one in act.orders if one.guessed]
    if is_gm and first.word not in (*QUESTIONS, "CONFIRM", "LANGUAGE"):
        values = first.values[:1] if first.word in _ONLY_THE_PLAYER_IS_RECORDED else first.values
        if first.word == "SET" and referee.game.hides_dice:
            # The new value may be a hand of cards.
            values = values[:2]
        what = note("gm_ordered", order=Order(word=first.word, values=values, reason=first.reason))
        journal.record(referee.campaign, min(turn, referee.campaign.turn), referee.club.now, journal.INTERVENTION, what)
    return None


def _pass_to_game(act: Act) -> None:
    if act.seat.player is not GM:
        act.needs_unlocked_orders()
    elif act.order.word != "SET" and act.values:
        act.needs_no_stake(act.values[0])
    if repeated := _repeated_changes(act):
        act.ask_first(note("change_repeated", orders=repeated))
    act.play(Orders(act.seat.player, act.orders, act.confirmed))
    if act.seat.missed_turns:
        act.seat.missed_turns = []
        act.seat.save()


def _repeated_changes(act: Act) -> list[Order]:
    """Orders such as GOLD +30 that were already given this turn: a mail sent again must not count twice."""
    changes = [one for one in act.orders if any(re.fullmatch(r"[+-]\d+", value) for value in one.values)]
    campaign = act.referee.campaign
    earlier = journal.entries(campaign, campaign.turn, journal.ORDERS) if changes else []
    given = [one for entry in earlier if entry["speaker"] == act.seat.player for one in entry["orders"]]
    return [
        one for one in changes if any((old["word"], tuple(old["values"])) == (one.word, one.values) for old in given)
    ]


def _give_reason(act: Act, told_before: int) -> None:
    """To everybody who hears what the GM did."""
    audience = dict.fromkeys(one for heard in act.referee.happenings[told_before:] for one in heard.audience)
    if act.order.reason:
        act.referee.tell(note("gm_reason", reason=act.order.reason), *audience)
