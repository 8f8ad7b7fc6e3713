"""What somebody may say about their own seat and orders."""

from pbm.club.dates import end_of_day, parse_last_day
from pbm.engine.notes import note
from pbm.engine.parsing.order_text import Reading
from pbm.engine.protocol import GM, Orders, Refusal, Withdraw
from pbm.store.models import Held
from pbm.worker.campaign import deadlines
from pbm.worker.orders import held_orders
from pbm.worker.orders.grouping import frozen, groups_in, thawed
from pbm.worker.orders.request import Act
from pbm.worker.outbound.players_guide import attach_guide
from pbm.worker.runtime.shared_words import NONE, is_the_games


def join(act: Act) -> None:
    act.say(note("already_joined"))


def language(act: Act) -> None:
    is_new = act.seat.language != act.values[0]
    act.seat.language = act.values[0]
    act.seat.save()
    act.say(note("language_set", language=act.values[0]))
    if is_new and act.seat.player:
        attach_guide(act.referee, act.answer)


def confirm(act: Act) -> None:
    """With no number, the word may be the game's own."""
    seat, referee = act.seat, act.referee
    if act.values and (held := Held.get_or_none(Held.id == int(act.values[0]), Held.seat == seat)):
        held_orders.release(act, held)
        return
    waiting = held_orders.confirmations(referee, seat)
    refusal = Refusal(note("confirm_which" if waiting else "nothing_held"), choices=waiting)
    if act.values or not is_the_games(referee.game, "CONFIRM", gm=seat.player is GM):
        raise refusal
    act.needs_unlocked_orders()
    try:
        act.play(Orders(seat.player, act.orders))
    except Refusal:
        if waiting:
            raise refusal from None
        raise


def cancel(act: Act) -> None:
    """With a number, as in a reply to a question, only that held order."""
    if act.values:
        asked = (Held.id == int(act.values[0])) & (Held.seat == act.seat) & (Held.status == "open")
        if not Held.update(status="cancelled").where(asked).execute():
            raise Refusal(note("nothing_held"))
        act.say(note("held_cancelled"))
        act.answer.wants_position = True
        return
    act.needs_unlocked_orders()
    if held_orders.cancel_all(act.seat):
        act.say(note("held_cancelled"))
        if isinstance(act.referee.rehearse(act.referee.state, Withdraw(act.player)), Refusal):
            return
    act.play(Withdraw(act.player))


def wait(act: Act) -> None:
    if not (stands := deadlines.stop_early_close(act.referee, act.player)):
        raise Refusal(note("nothing_to_wait_for"))
    act.say(stands)


def away(act: Act) -> None:
    seat, club = act.seat, act.referee.club
    if act.values == (NONE,):
        seat.away_until = None
        act.say(note("away_ended"))
    else:
        try:
            day = parse_last_day(act.values[0], club.now.astimezone(club.zone).date())
        except ValueError:
            raise Refusal(note("usage_away")) from None
        if end_of_day(day, club.zone) <= club.now:
            raise Refusal(note("date_is_past", day=day))
        seat.away_until = end_of_day(day, club.zone)
        act.say(note("away_noted", day=day))
        act.referee.tell(note("player_away", player=act.player, day=day), GM)
    seat.save()


def standing(act: Act) -> None:
    seat, referee = act.seat, act.referee
    if is_change := bool(act.values or act.orders[1:]):
        act.needs_unlocked_orders()
        seat.standing = frozen(list(groups_in(referee.game, seat.player, Reading(orders=list(act.orders[1:])))))
        seat.save()
    groups = thawed(seat.standing)
    orders = [one for group in groups for one in group.orders]
    said = [note("standing_set", orders=orders) if orders else note("standing_none")]
    for group in groups:
        step = referee.rehearse(referee.state, Orders(seat.player, group.orders, confirmed=True))
        if isinstance(step, Refusal) and step.kind != "late":
            said.append(note("standing_doubt", why=step.why))
    act.say(*(said if is_change else (note("secret", what=what) for what in said)))
