"""`pbm do`: orders given at the keyboard, as the GM or on a player's behalf."""

from datetime import datetime
from pathlib import Path

from pbm.engine.notes import Refused, note
from pbm.engine.protocol import GM, Proceed, Refusal
from pbm.engine.reading import Group, read_orders
from pbm.engine.text import phrase
from pbm.store import journal
from pbm.store.database import transaction
from pbm.store.models import Seat
from pbm.worker import holding
from pbm.worker.answer import Answer, Failure
from pbm.worker.answering import keep_last_version
from pbm.worker.club import working_on
from pbm.worker.obeying import obey, sound_groups
from pbm.worker.publishing import RECEIPT, Reply, publish
from pbm.worker.referee import Referee, campaign_named
from pbm.worker.shared_words import QUESTIONS
from pbm.worker.speech import Voice
from pbm.worker.tick import catch_up, check_clock


def do(home: Path, name: str, text: str, player: str | None = None, now: datetime | None = None) -> tuple[str, bool]:
    """Returns the answer, and whether every line stood."""
    with working_on(home, now) as club:
        seen = campaign_named(name)
        check_clock(club)
        # Mail that has arrived comes first, or RESOLVE would make it late.
        inbox_read = catch_up(club)
        with transaction():
            referee = Referee(club, campaign_named(name))
            seat = _seat(referee, player)
            answer = Answer()
            moved_on = (seen.turn, seen.step) != (referee.campaign.turn, referee.campaign.step)
            for group in _groups(referee, seat, text, answer):
                first = group.orders[0]
                if moved_on and first.word not in QUESTIONS:
                    answer.fail(Refusal(note("moved_on_meanwhile"), first.line))
                elif first.word == "RESOLVE" and not inbox_read:
                    answer.fail(Refusal(note("resolve_blind", why=club.faults), first.line))
                else:
                    _carry_out(referee, seat, group, answer)
            referee.play(Proceed())
            if seat.player:
                referee.tell(note("entered_by_gm"), seat.player)
            context = publish(referee, Reply(seat, answer, seat.addresses[0] if seat.player else ""))
        voice = Voice(None, referee.game, referee.campaign.language, club.settings.timezone)
        return voice.page(RECEIPT, {**context, "at_keyboard": True}), not answer.failures


def _seat(referee: Referee, player: str | None) -> Seat:
    for seat in referee.seats:
        if seat.player is GM if player is None else phrase(seat.player or "") == phrase(player) != ():
            return seat
    raise Refused(note("no_such_player", name=player, players=[seat.player for seat in referee.seats if seat.player]))


def _groups(referee: Referee, seat: Seat, text: str, answer: Answer) -> list[Group]:
    reading = read_orders(text, referee.grammar(seat.player))
    # Nobody chats with a terminal: a doubtful line is a mistake.
    reading.problems = [problem.model_copy(update={"kind": "unreadable"}) for problem in reading.problems]
    if not reading.has_orders:
        answer.failures.append(Failure("", note("no_orders_found")))
        answer.wants_help = True
    return sound_groups(referee, seat.player, reading, answer)


def _carry_out(referee: Referee, seat: Seat, group: Group, answer: Answer) -> None:
    now, first = referee.club.now, group.orders[0]
    if first.word == "CONFIRM" and (first.values or seat.player is GM):
        holding.confirm(referee, seat, int(first.values[0]) if first.values else None, first.line, answer)
    elif repeated := keep_last_version(referee, group):
        answer.fail(Refusal(note("held_twice", word=repeated), first.line))
    elif refusal := obey(referee, seat.player, group.orders, answer, confirmed=True):
        answer.fail(refusal)
    elif seat.player:
        holding.cancel_older(seat, group.name, now)
        what = note("gm_acted_for", player=seat.player, words=[one.word for one in group.orders])
        journal.record(referee.campaign, referee.campaign.turn, now, journal.INTERVENTION, what)
