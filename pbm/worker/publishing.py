"""Turns what a referee has to tell into queued mail, in the transaction that changed the state."""

from dataclasses import dataclass
from datetime import timedelta

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Report, View
from pbm.store.models import Outgoing, Seat
from pbm.worker import deadlines
from pbm.worker.answer import Answer
from pbm.worker.contexts import commitments, common_context
from pbm.worker.documents import Documents
from pbm.worker.outbox import queue
from pbm.worker.referee import Referee

RECEIPT = "mail/receipt.txt"
MOST_REPLIES = 20
_REPLY_WINDOW = timedelta(hours=1)


@dataclass(frozen=True)
class Reply:
    """An answer and where it goes. One with no `recipient` is printed, and not mailed."""

    seat: Seat
    answer: Answer
    recipient: str = ""
    in_reply_to: str = ""


def publish(referee: Referee, reply: Reply | None = None) -> View:
    """Each reader gets their reports, or else one mail of news if there is any. Returns the reply's context."""
    opened = deadlines.follow_waits(referee)
    documents = Documents(referee)
    receipt: View = {}
    for seat in referee.seats:
        news = [heard.what for heard in referee.happenings if seat.player in heard.audience]
        reports = [report for report in referee.reports if report.to == seat.player]
        newly_owed = [(row, wait) for row, wait in opened if seat.player in wait.owed_by]
        mail = None
        if reply and reply.seat.id == seat.id:
            receipt = _receipt_context(referee, seat, reply.answer, news)
            if reply.recipient:
                mail, news = _queue_receipt(referee, reply, receipt), []
        for report in reports:
            mail, news = _queue_report(referee, seat, report, news, documents), []
        if news or (newly_owed and not mail):
            context = {**common_context(referee, seat), "news": news}
            mail = queue(referee.club, referee.campaign, seat, _news_subject(context), "mail/news.txt", context)
        for row, _ in newly_owed if mail else ():
            row.notices = {**row.notices, seat.player: mail and mail.id}
            row.save(only=["notices"])
    referee.happenings, referee.reports, referee.closed_turns = [], [], []
    return receipt


def _news_subject(context: View) -> Note:
    return note("subject_decision" if context["decisions"] else "subject_owed" if context["owed"] else "subject_news")


def _receipt_context(referee: Referee, seat: Seat, answer: Answer, news: list[Note]) -> View:
    needs_view = answer.failures or answer.question or answer.wants_position or answer.wants_help
    return {
        **common_context(referee, seat),
        "answer": answer,
        "news": news,
        "position": referee.game.view(referee.state, seat.player) if needs_view else None,
        "summary_of": 0,
    }


def _queue_receipt(referee: Referee, reply: Reply, context: View) -> Outgoing:
    club, seat, answer = referee.club, reply.seat, reply.answer
    recent = Outgoing.select().where(
        Outgoing.recipient == reply.recipient,
        Outgoing.queued_at > club.now - _REPLY_WINDOW,
        Outgoing.template == RECEIPT,
    )
    capped = recent.count() >= MOST_REPLIES
    summary = None
    if capped:
        # Whatever keeps writing may be a machine. One summary an hour cannot feed a loop.
        summary = recent.where(Outgoing.seat == seat, Outgoing.next_try_at > club.now, Outgoing.tries == 0).first()
        earlier: View = summary.context if summary else {"summary_of": 0, "answer": {"failures": []}}
        failures = [*earlier["answer"]["failures"], *answer.failures][-MOST_REPLIES:]
        context = {
            **context,
            "answer": {**vars(answer), "failures": failures},
            "position": referee.game.view(referee.state, seat.player),
            "summary_of": earlier["summary_of"] + 1,
        }
    held = answer.question.id if answer.question else None
    if summary:
        summary.context = context
        summary.save()
        return summary  # type: ignore[no-any-return]
    mail = queue(
        club,
        referee.campaign,
        seat,
        note("subject_summary") if capped else answer.subject,
        RECEIPT,
        context,
        recipient=reply.recipient,
        in_reply_to=reply.in_reply_to,
        held=None if capped else held,
    )
    if capped:
        mail.next_try_at = club.now + _REPLY_WINDOW
        mail.save()
    return mail


def _queue_report(referee: Referee, seat: Seat, report: Report, news: list[Note], documents: Documents) -> Outgoing:
    context = {**common_context(referee, seat), "news": news, "commitments": commitments(referee), "view": report.view}
    attached = [*(documents.stored(document, seat) for document in report.documents), *documents.dice_files]
    return queue(referee.club, referee.campaign, seat, report.subject, report.template, context, documents=attached)
