"""The GM acts for others: admits newcomers, settles held orders, enters phoned-in ones, and replays mail."""

from collections.abc import Sequence
from dataclasses import replace

from pbm.engine.notes import note
from pbm.engine.orders import order
from pbm.engine.protocol import GM, Join, Orders, Refusal
from pbm.engine.reading import Group, read_orders
from pbm.store.models import Held, Incoming, Seat
from pbm.worker import holding
from pbm.worker.acts import Act
from pbm.worker.answer import Answer, Failure
from pbm.worker.decisions import mail_to_review
from pbm.worker.grouping import keep_last_version, sound_groups, thawed
from pbm.worker.shared_words import ALL, is_the_games
from pbm.worker.verbs.seats import part_with, welcome


def decide(act: Act) -> None:
    """APPROVE and REFUSE: a newcomer, else the game's own question about that player, else a held order."""
    referee, named = act.referee, act.values[0]
    if applicant := referee.seat_of(named, "applicant"):
        _decide_on_newcomer(act, applicant)
    elif _game_asks_about(act, named):
        act.needs_no_stake(named)
        act.play(Orders(GM, act.orders))
    else:
        seats = [seat for seat in referee.seats if seat.player]
        found = [held for seat in seats for held in holding.open_for(seat) if named in (seat.player, str(held.id))]
        if not found:
            raise Refusal(note("nothing_to_approve", name=named))
        if len(found) > 1:
            choices = [(order(act.order.word, held.id),) for held in found]
            raise Refusal(note("approve_which"), choices=choices, kind="ambiguous")
        _decide_on_held(act, found[0])


def enter_for(act: Act) -> None:
    """The GM is shown what was read, and not the receipt: that could tell of the player's other sealed orders."""
    referee, seat = act.referee, act.named_seat()
    reading = read_orders(act.values[1], referee.grammar(seat.player))
    reading.problems = [problem.model_copy(update={"kind": "unreadable"}) for problem in reading.problems]
    if not reading.has_orders:
        raise Refusal(note("usage_for"))
    receipt = referee.write_to(seat)
    known = len(receipt.failures)
    groups = sound_groups(referee, seat.player, reading, receipt)
    act.answer.failures += [replace(failure, choices=()) for failure in receipt.failures[known:]]
    known = len(receipt.failures)
    has_secrets = referee.game.hides_dice or any(w.sealed and seat.player not in w.owed_by for w in referee.waits)
    stood = enter_groups(act, seat, groups, receipt)
    for failure in receipt.failures[known:]:
        why = note("refused_in_secret", player=seat.player) if has_secrets else failure.why
        act.answer.failures.append(Failure(failure.line, why))
    if stood:
        act.say(note("entered_for", player=seat.player, orders=[one for group in stood for one in group.orders]))


def enter_groups(act: Act, seat: Seat, groups: Sequence[Group], receipt: Answer) -> list[Group]:
    """Carries out a player's orders on the GM's word, and returns those that stood."""
    referee, stood = act.referee, []
    for group in groups:
        if repeated := keep_last_version(referee.game, group):
            receipt.fail(Refusal(note("held_twice", word=repeated), group.orders[0].line))
        elif refusal := act.obey(_as_player(act, seat, receipt, group)):
            receipt.fail(refusal, group.orders)
        else:
            holding.cancel_older(seat, group.name, referee.club.now)
            stood.append(group)
    referee.tell(note("entered_by_gm"), seat.player)
    return stood


def review(act: Act) -> None:
    """REPLAY and SKIP. The worker reads the replayed mail once this one is done."""
    waiting = mail_to_review(act.referee)
    chosen = [mail for mail in waiting if ALL in act.values or str(mail.id) in act.values]
    if not chosen or (ALL not in act.values and len(chosen) < len(set(act.values))):
        raise Refusal(note("no_such_mail_to_review"))
    replays = act.order.word == "REPLAY"
    Incoming.update(status="replay" if replays else "skipped").where(Incoming.id.in_([m.id for m in chosen])).execute()
    act.say(note("mail_replayed" if replays else "mail_skipped", n=len(chosen)))


def _as_player(act: Act, seat: Seat, receipt: Answer, group: Group | None = None) -> Act:
    return replace(act, seat=seat, answer=receipt, orders=group.orders if group else (), confirmed=True, by_gm=True)


def _game_asks_about(act: Act, player: str) -> bool:
    asks = any(player in wait.concerns and not wait.deadline for wait in act.referee.waits)
    if not asks or not is_the_games(act.referee.game, act.order.word, gm=True):
        return False
    return not isinstance(act.referee.rehearse(act.referee.state, Orders(GM, act.orders)), Refusal)


def _decide_on_newcomer(act: Act, seat: Seat) -> None:
    referee, name = act.referee, seat.player or ""
    if act.order.word == "REFUSE":
        part_with(act, seat, note("application_refused"))
        act.say(note("newcomer_refused", name=name))
        return
    act.play(Join(name))
    seat.status = "active"
    groups, seat.application = thawed(seat.application), []
    seat.save()
    receipt = welcome(referee, seat, note("application_approved", name=name))
    # The game's own welcome asks for what is missing, and was written before these orders.
    if groups:
        referee.reports = [report for report in referee.reports if report.to != name]
    receipt.wants_position = not any(report.to == name for report in referee.reports)
    for group in groups:
        if refusal := act.obey(_as_player(act, seat, receipt, group)):
            receipt.fail(refusal, group.orders)
    if _game_asks_about(act, name):
        act.play(Orders(GM, act.orders))
    referee.tell(note("player_joined", player=name), *(other.player for other in referee.seats if other is not seat))


def _decide_on_held(act: Act, held: Held) -> None:
    referee = act.referee
    seat = referee.seat(held.seat_id)
    if act.order.word == "REFUSE":
        held.status = "cancelled"
        held.save()
        orders = [one for group in thawed(held.orders) for one in group.orders]
        referee.tell(note("held_refused", orders=orders), seat.player)
        act.say(note("held_refused_for", player=seat.player))
        return
    receipt = Answer()
    holding.release(_as_player(act, seat, receipt), held)
    mail = referee.write_to(seat)
    mail.said += receipt.said
    mail.failures += receipt.failures
    referee.tell(note("held_approved"), seat.player)
    act.say(note("held_failed_for" if receipt.failures else "held_approved_for", player=seat.player))
