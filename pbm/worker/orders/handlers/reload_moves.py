"""Sealed orders that a RELOAD has made illegal. Only their owners are told which."""

from collections.abc import Iterator
from typing import Any

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, slots_among
from pbm.engine.protocol import Orders, Refusal
from pbm.store import journal
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee


def warn_of_illegal_orders(referee: Referee, before: Any) -> None:
    """`before` is the state as it was under the old files."""
    if not any(wait.sealed for wait in referee.waits):
        return
    groups, broken = {spec.word: spec.group or spec.word for spec in referee.game.orders}, {}
    for given in _orders_of_this_turn(referee):
        if not _objection(referee, before, given) and (what := _objection(referee, referee.state, given)):
            broken[given.speaker, groups[given.orders[0].word]] = what
    for (player, _), what in broken.items():
        referee.tell(note("secret", what=what), player)
    for row, wait in deadlines.running_deadlines(referee):
        length = min(deadlines.TIME_TO_ANSWER, row.set_for - row.opened_at)
        if broken and wait.sealed and row.due < referee.club.now + length:
            deadlines.postpone(referee, row, wait, "because_files_changed", length)


def _orders_of_this_turn(referee: Referee) -> Iterator[Orders]:
    for entry, undone in journal.history(referee.campaign):
        is_current = entry.kind == journal.ORDERS and entry.turn == referee.campaign.turn and not undone
        if is_current and (player := entry.content["speaker"]) in referee.players:
            yield Orders(player, [Order.model_validate(one) for one in entry.content["orders"]], confirmed=True)


def _objection(referee: Referee, state: Any, given: Orders) -> Note | None:
    """None if giving these orders again changes nothing. That is not so once they were replaced or carried out."""
    game, orders = referee.game, list(given.orders)
    names = game.names(state)
    # A game is never given a name that it does not know.
    for one in orders:
        for slot, value in zip(slots_among(game.orders, one) or (), one.values, strict=False):
            if slot.domain in names and value not in names[slot.domain]:
                return note("reload_broke_orders", orders=orders, why=note("reload_name_gone", name=value))
    step = referee.dry_run(state, given)
    if isinstance(step, Refusal):
        return note("reload_broke_orders", orders=orders, why=step.why)
    # Such as a destination whose way is shut, and which has another.
    is_same = game.view(step.state, given.speaker) == game.view(state, given.speaker)
    return None if is_same else note("reload_altered_orders", orders=orders)
