"""`pbm do`: orders given at the keyboard, as the GM or on a player's behalf."""

from datetime import datetime
from pathlib import Path

from pbm.engine.notes import Refused, note
from pbm.engine.orders import order
from pbm.engine.protocol import GM, Proceed, Refusal
from pbm.engine.reading import Group, read_orders
from pbm.engine.text import phrase
from pbm.store import journal
from pbm.store.database import transaction
from pbm.store.models import Seat
from pbm.worker.acts import Act
from pbm.worker.advancing import advance
from pbm.worker.answer import Answer, Failure, Reply
from pbm.worker.club import working_on
from pbm.worker.grouping import sound_groups
from pbm.worker.obeying import carry_out, obey
from pbm.worker.outbox import RECEIPT
from pbm.worker.publishing import publish
from pbm.worker.referee import Referee, campaign_named
from pbm.worker.shared_words import QUESTIONS
from pbm.worker.speech import Voice
from pbm.worker.tick import catch_up, check_clock
from pbm.worker.verbs.approvals import enter_groups

_CLOSING = ("RESOLVE", "END")


def do(home: Path, name: str, text: str, player: str | None = None, now: datetime | None = None) -> tuple[str, bool]:
    """Returns the answer, and whether every line stood."""
    with working_on(home, now) as club:
        seen = campaign_named(name)
        check_clock(club)
        # Mail that has arrived comes first, or RESOLVE would make it late.
        inbox_read = catch_up(club)
        with transaction():
            referee = Referee(club, campaign_named(name))
            moved_on = (seen.turn, seen.step) != (referee.campaign.turn, referee.campaign.step)
            seat, answer = _seat(referee, player), Answer()
            referee.replies[seat.id] = Reply(seat, answer, seat.addresses[0] if seat.player else "")
            groups = []
            for group in _groups(referee, seat, text, answer):
                first = group.orders[0]
                if moved_on and first.word not in QUESTIONS:
                    answer.fail(Refusal(note("moved_on_meanwhile"), first.line))
                elif first.word in _CLOSING and not inbox_read:
                    answer.fail(Refusal(note("resolve_blind", why=club.faults), first.line))
                else:
                    groups.append(group)
            _carry_out(referee, seat, groups, answer)
            referee.play(Proceed())
            context = publish(referee).get(seat.id)
        if inbox_read and any(group.name == "REPLAY" for group in groups):
            advance(club)
        if context and seat.player and referee.a_gm_plays:
            # Where the player stands includes their sealed orders, and the keyboard may be a rival's.
            answer_only = {**context["answer"], "wants_position": False, "wants_help": False}
            context = {**context, "position": None, "answer": answer_only}
        voice = Voice(None, referee.game, referee.campaign.language, club.settings.timezone)
        if context is None:
            return voice.wording().say(note("player_left", player=seat.player or note("the_gm"))) + "\n", True
        return voice.page(RECEIPT, {**context, "no_footer": True, "at_keyboard": True}), not answer.failures


def _seat(referee: Referee, player: str | None) -> Seat:
    if player is None:
        # The keyboard is a deputy's where there is one, since a GM who plays may not decide everything.
        return min((seat for seat in referee.seats if seat.player is GM), key=lambda gm: bool(referee.played_by(gm)))
    if found := next((seat for seat in referee.seats if seat.player and phrase(seat.player) == phrase(player)), None):
        return found
    raise Refused(note("no_such_player", name=player, players=referee.players))


def _groups(referee: Referee, seat: Seat, text: str, answer: Answer) -> list[Group]:
    reading = read_orders(text, referee.grammar(seat.player))
    # Nobody chats with a terminal: a doubtful line is a mistake.
    reading.problems = [problem.model_copy(update={"kind": "unreadable"}) for problem in reading.problems]
    if not reading.has_orders:
        answer.failures.append(Failure("", note("no_orders_found")))
        answer.wants_help = True
    return sound_groups(referee, seat.player, reading, answer)


def _carry_out(referee: Referee, seat: Seat, groups: list[Group], answer: Answer) -> None:
    campaign, now = referee.campaign, referee.club.now
    if seat.player:
        referee.tell(note("secret", what=note("gm_saw_answer")), seat.player)
        if enter_groups(Act(referee, seat, (), answer, carry_out), seat, groups, answer):
            what = note("gm_ordered", order=order("FOR", seat.player))
            journal.record(campaign, campaign.turn, now, journal.INTERVENTION, what)
        return
    for group in groups:
        if refusal := obey(referee, seat, group.orders, answer, confirmed=True):
            answer.fail(refusal)
    # A file or a new code cannot be printed.
    if answer.documents or any(group.name == "REISSUE" and not group.orders[0].values for group in groups):
        referee.replies[seat.id] = Reply(seat, answer, seat.addresses[0])
