"""Gives the sentence reader what it must know of a seat and its campaign."""

from collections.abc import Sequence
from functools import partial

from pbm.club.date_names import calendar_names
from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.parsing.order_text import ParsedOrders
from pbm.engine.protocol import GM, Option, Orders, Refusal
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
    from pbm.club.sentences import load_lexicons, load_weights
    from pbm.engine.sentences.reader import read_sentences

    club, game = referee.club, referee.game
    due = max((row.due for row, _ in deadlines.open_deadlines(referee)), default=club.now)
    situation = Situation(
        referee.grammar(seat.player),
        options,
        {**(game.text_names(referee.state, seat.player) if seat.player else {}), **calendar_names()},
        today=club.now.astimezone(club.zone).date(),
        deadline=due.astimezone(club.zone).date(),
        check=partial(why_not, referee, seat),
        exact=exact,
        earlier=earlier,
        text=text,
    )
    return read_sentences(lines, load_lexicons(club.home, game, seat.language), load_weights(), situation)


def options_for(referee: Referee, seat: Seat) -> Sequence[Option]:
    if seat.player is GM:
        return [option for what in decisions(referee).values() for option in options_of(what)]
    return referee.game.options(referee.state, seat.player or "")


def why_not(referee: Referee, seat: Seat, orders: Sequence[Order]) -> Refusal | None:
    state = referee.state
    for group in groups_in(referee.game, seat.player, ParsedOrders(orders=list(orders))):
        is_pbms = is_shared(group.orders[0].word, gm=seat.player is GM, game=referee.game)
        if is_pbms and group.name == "MEET" and not meetings.unplayed_by(referee, seat.player):
            return Refusal(note("usage_meet"))
        if not is_pbms:
            step = referee.dry_run(state, Orders(seat.player, group.orders, confirmed=True))
            if isinstance(step, Refusal):
                return step
            state = step.state
    return None
