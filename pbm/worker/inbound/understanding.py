"""Gives the sentence reader what it must know of a seat and its campaign."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pbm.club.date_names import calendar_names
from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.parsing.order_text import ParsedOrders
from pbm.engine.protocol import AWAITED, GM, Names, Option, Orders, Refusal
from pbm.engine.sentences.situation import Reading, Situation, Understanding
from pbm.store.models import Seat
from pbm.worker.campaign import deadlines, meetings
from pbm.worker.campaign.decisions import decisions, options_of
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders.grouping import groups_in
from pbm.worker.runtime.shared_words import is_shared


def understand(
    referee: Referee,
    seat: Seat,
    lines: Sequence[str],
    options: Sequence[Option],
    exact: Sequence[Order],
    earlier: Sequence[Reading] = (),
    text: str = "",
) -> Understanding:
    # A tick that reads only exact orders has no use for these.
    from pbm.club.sentences import load_lexicons, load_network
    from pbm.engine.sentences.reader import read_sentences

    club, game = referee.club, referee.game
    due = max((row.due for row, _ in deadlines.open_deadlines(referee)), default=club.now)
    situation = Situation(
        referee.grammar(seat.player),
        options,
        _names(referee, seat, referee.state),
        today=club.now.astimezone(club.zone).date(),
        deadline=due.astimezone(club.zone).date(),
        check=partial(why_not, referee, seat),
        exact=exact,
        earlier=earlier,
        text=text,
    )
    read = partial(read_sentences, lines, load_lexicons(club.home, game, seat.language), load_network())
    found = read(situation)
    if situation.names.get(AWAITED):
        _read_on(referee, seat, situation, found, read)
    return found


def _names(referee: Referee, seat: Seat, state: Any) -> Names:
    return {**(referee.game.text_names(state, seat.player) if seat.player else {}), **calendar_names()}


def _read_on(
    referee: Referee, seat: Seat, situation: Situation, found: Understanding, read: Callable[[Situation], Understanding]
) -> None:
    """Adds awaited orders that only the mail's others make readable, as a warband's type does for its roster."""
    awaited = {situation.group_of(word) for word in situation.names[AWAITED]}

    def awaited_in(reading: Sequence[Order]) -> Reading:
        return tuple(one for one in reading if situation.group_of(one.word) in awaited)

    given = [*situation.exact, *(found.readings[0] if found.readings else ())]
    if not given or awaited_in(given) or isinstance(state := _state_after(referee, seat, given), Refusal):
        return
    if (names := _names(referee, seat, state)) != situation.names:
        more = read(replace(situation, names=names, check=lambda orders: why_not(referee, seat, orders, state)))
        if added := awaited_in(more.readings[0] if more.readings else ()):
            added = tuple(referee.game.in_language(state, seat.player or "", one, seat.language) for one in added)
            found.readings = [(*reading, *added) for reading in found.readings or [()]]
            found.used_lines |= more.used_lines
            found.unused_names = more.unused_names


def options_for(referee: Referee, seat: Seat) -> Sequence[Option]:
    if seat.player is GM:
        return [option for what in decisions(referee).values() for option in options_of(what)]
    return referee.game.options(referee.state, seat.player or "")


def why_not(referee: Referee, seat: Seat, orders: Sequence[Order], state: Any = None) -> Refusal | None:
    after = _state_after(referee, seat, orders, state)
    return after if isinstance(after, Refusal) else None


def _state_after(referee: Referee, seat: Seat, orders: Sequence[Order], state: Any = None) -> Any:
    """Or the refusal. With no `state`, the orders are tried on the present one."""
    state = referee.state if state is None else state
    for group in groups_in(referee.game, seat.player, ParsedOrders(orders=list(orders))):
        is_pbms = is_shared(group.orders[0].word, gm=seat.player is GM, game=referee.game)
        if is_pbms and group.name == "MEET" and not meetings.unplayed_by(referee, seat.player):
            return Refusal(note("usage_meet"))
        if not is_pbms:
            step = referee.dry_run(state, Orders(seat.player, group.orders, confirmed=True))
            if isinstance(step, Refusal):
                return step
            state = step.state
    return state
