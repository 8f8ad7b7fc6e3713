"""A newcomer's mail, from JOIN until the GM decides."""

from itertools import count

from pydantic_core import to_jsonable_python

from pbm.engine.notes import note
from pbm.engine.parsing.order_text import ParsedOrders
from pbm.engine.parsing.problems import ParseProblem
from pbm.engine.protocol import GM
from pbm.engine.text import folded_words
from pbm.store.mail_metadata import MailMetadata
from pbm.store.models import Seat
from pbm.worker.campaign.decisions import application_news
from pbm.worker.campaign.receipt import Receipt, RefusedLine
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound.extract_orders import ExtractedOrders, is_thanks
from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.orders import held_orders
from pbm.worker.orders.grouping import groups_from_json, groups_to_json, readable_groups
from pbm.worker.outbound.contexts import keep_for_next_mail
from pbm.worker.outbound.queue_mail import queue_news
from pbm.worker.runtime import subjects
from pbm.worker.runtime.open_club import Club
from pbm.worker.runtime.outbox import MOST_REPLIES, RECEIPT, queue, recent_replies
from pbm.worker.runtime.shared_words import is_shared


def seat_applicant(club: Club, mail: InboundMail) -> Seat:
    assert mail.application
    wanted = mail.application
    referee = Referee(club, wanted.campaign)
    taken = {folded_words(seat.player or "") for seat in referee.every_seat}
    names = (f"{wanted.name} {number}" if number > 1 else wanted.name for number in count(1))
    name = next(name for name in names if folded_words(name) not in taken)
    return referee.add_seat(name, [mail.parsed.sender], wanted.language, status="applicant")


def answer_applicant(referee: Referee, mail: InboundMail, extracted: ExtractedOrders) -> None:
    """Their orders get a dry run, so that they can mend them, and kept for the day that they are admitted."""
    seat, club, receipt = referee.seat(extracted.seat.id), referee.club, Receipt()
    if extracted.only_thanks or not mail.registered_address(seat):
        return
    names = referee.game.names(referee.state)
    # "Join Paolo" has done its work, though in small letters it is no exact order.
    given = extracted.parsed_orders
    problems = [one for one in given.problems if "JOIN" not in one.words]
    if mail.refusal:
        receipt.failures.append(RefusedLine("", mail.refusal))
    elif refusal := referee.pretend_joined(seat.player or ""):
        receipt.fail(refusal)
    else:
        _amend_application(referee, seat, given.model_copy(update={"problems": problems}), receipt)
    if chat := _chat(referee, seat, extracted):
        _pass_on(referee, seat, mail.parsed.sender, chat)
    receipt.said.insert(0, note("application_noted", name=seat.player, campaign=referee.campaign.name))
    if len(recent_replies(club, seat.addresses[0])) < MOST_REPLIES:
        context = {"answer": receipt, "names": names, "position": None, "summary_of": 0, "no_footer": True}
        subject = note("subject_application")
        metadata = MailMetadata(choices=receipt.choices, refuses=bool(receipt.failures))
        answered = mail.parsed.message_id
        queue(club, referee.campaign, seat, subject, RECEIPT, context, metadata=metadata, in_reply_to=answered)


def _chat(referee: Referee, seat: Seat, extracted: ExtractedOrders) -> str:
    """What is left beside the orders and the request itself, unless that is only a greeting."""
    given = extracted.parsed_orders
    failed = (one.line for one in given.problems if one.kind != "doubtful" or _is_only_a_request(one, seat))
    taken = "\n".join([*(one.line for one in given.orders), *failed])
    rest = "\n".join(line for line in extracted.text.splitlines() if line.strip() not in taken)
    return "" if is_thanks(rest, referee.club.vocabulary(referee.game), seat.player) else rest


def _is_only_a_request(problem: ParseProblem, seat: Seat) -> bool:
    names = folded_words(f"{seat.player} {seat.campaign.name}")
    return "JOIN" in problem.words and set(folded_words(problem.line)[1:]) <= set(names)


def _pass_on(referee: Referee, seat: Seat, address: str, text: str) -> None:
    what = note("message_from_player", player=seat.player, address=address, text=subjects.without_codes(text))
    # With the decision, so that a plain yes answers it. The other referee pretends that it has been made.
    real = Referee(referee.club, referee.campaign)
    for gm in (other for other in real.seats if other.player is GM):
        queue_news(real, gm, [what], note("subject_message", player=seat.player))


def _amend_application(referee: Referee, seat: Seat, parsed_orders: ParsedOrders, receipt: Receipt) -> None:
    groups = readable_groups(referee, seat.player, parsed_orders, receipt)
    fresh = {group.name: group for group in groups if not is_shared(group.orders[0].word, gm=False, game=referee.game)}
    groups = list(({group.name: group for group in groups_from_json(seat.application)} | fresh).values())
    kept, steps = held_orders.dry_run(referee, seat, groups, receipt)
    receipt.said = [what for step in steps for what in step.answer]
    # To admit a newcomer is to approve their roster, so the GM must see it first.
    known = application_news(seat)
    told = [to_jsonable_python([heard.what for heard in step.happenings if GM in heard.audience]) for step in steps]
    seat.application = [{**group, "gm_news": news} for group, news in zip(groups_to_json(kept), told, strict=True)]
    seat.save()
    if (news := application_news(seat)) != known:
        for gm in (other for other in referee.seats if other.player is GM):
            keep_for_next_mail(referee, gm, news)
