"""Turns what a referee has to tell into queued mail, in the transaction that changed the state."""

from pbm.engine.notes import Note, note
from pbm.engine.protocol import GM, Report, View
from pbm.store import journal
from pbm.store.models import Outgoing, Seat
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.receipt import Receipt, Reply
from pbm.worker.campaign.referee import Referee
from pbm.worker.outbound.attachments import Attachments
from pbm.worker.outbound.contexts import MOST_NEWS, commitments, common_context, keep_for_next_mail, take_news
from pbm.worker.runtime.outbox import (
    MOST_REPLIES,
    RECEIPT,
    REPLY_WINDOW,
    SUBJECT_NEWS,
    SUBJECT_OWED,
    queue,
    recent_replies,
)
from pbm.worker.runtime.subjects import tag


def queue_pending_mail(referee: Referee) -> dict[int, View]:
    """Each reader gets their answer and reports, or else one mail of news if there is any.

    A GM's routine news waits for their next mail. Returns each answer's context by seat, for the keyboard to print.
    """
    opened = deadlines.sync_with_waits(referee)
    documents = Attachments(referee)
    answers = {}
    has_more_than_replies = bool(referee.happenings or referee.reports or opened)
    for seat in (seat for seat in referee.seats if has_more_than_replies or seat.id in referee.replies):
        news = [heard.what for heard in referee.happenings if seat.player in heard.audience]
        reports = [report for report in referee.reports if report.to == seat.player]
        newly_owed = [row for row, wait in opened if seat.player in wait.owed_by]
        mail = None
        if (reply := referee.replies.get(seat.id)) and reply.recipient:
            answers[seat.id] = _receipt_context(referee, seat, reply.answer, take_news(referee, seat, news))
            answers[seat.id]["is_notice"] = bool(newly_owed and not reports)
            attached = [documents.stored(document, seat) for document in reply.answer.documents]
            mail, news = _queue_receipt(referee, reply, answers[seat.id], attached), []
        elif reply:
            answers[seat.id], news = _receipt_context(referee, seat, reply.answer, news), []
        dice_files = documents.dice_files
        for report in reports:
            attached = [*(documents.stored(document, seat) for document in report.documents), *dice_files]
            mail, news, dice_files = (
                _queue_report(referee, seat, report, take_news(referee, seat, news), attached),
                [],
                [],
            )
        if news and seat.player is GM and not referee.gm_must_hear:
            keep_for_next_mail(referee, seat, news)
        elif news or (newly_owed and not mail):
            context = {**common_context(referee, seat), "news": take_news(referee, seat, news)}
            subject = note(SUBJECT_OWED if context["owed"] else SUBJECT_NEWS)
            mail = queue(referee.club, referee.campaign, seat, subject, "mail/news.txt", context)
        for row in newly_owed if mail else ():
            row.notices = {**row.notices, seat.player: mail and mail.id}
            row.save(only=["notices"])
    referee.happenings, referee.reports, referee.closed_turns, referee.replies = [], [], [], {}
    referee.gm_must_hear = False
    return answers


def _receipt_context(referee: Referee, seat: Seat, answer: Receipt, news: list[Note]) -> View:
    needs_view = answer.failures or answer.question or answer.wants_position or answer.wants_help
    return {
        **common_context(referee, seat, with_options=answer.wants_position),
        "answer": {**vars(answer), "documents": []},
        "news": news,
        "position": referee.game.view(referee.state, seat.player) if needs_view else None,
        "summary_of": 0,
    }


def _queue_receipt(referee: Referee, reply: Reply, context: View, attached: list[int]) -> Outgoing:
    club, seat, answer = referee.club, reply.seat, reply.answer
    subject, held = answer.subject, answer.question.id if answer.question else None
    recent = recent_replies(club, reply.recipient)
    # Whatever keeps writing may be a machine. One summary an hour cannot feed a loop.
    capped = len(recent) >= MOST_REPLIES
    if capped:
        waiting = Outgoing.select().where(
            Outgoing.id.in_(recent), Outgoing.seat == seat, Outgoing.next_try_at > club.now, Outgoing.tries == 0
        )
        summary: Outgoing | None = waiting.first()
        earlier: View = summary.context if summary else {"summary_of": 0, "news": [], "answer": {"failures": []}}
        failures = [*earlier["answer"]["failures"], *answer.failures][-MOST_REPLIES:]
        subject, held = note("subject_summary"), None
        context = {
            **context,
            "answer": {
                **context["answer"],
                "failures": failures,
                "question": answer.question or earlier["answer"].get("question"),
            },
            "news": [*earlier["news"], *context["news"]][-MOST_NEWS:],
            "position": referee.game.view(referee.state, seat.player),
            "summary_of": earlier["summary_of"] + 1,
        }
        if summary:
            summary.context, summary.tag = context, tag(referee.campaign, seat)
            summary.documents = attached or summary.documents
            summary.save()
            return summary
    mail = queue(
        club,
        referee.campaign,
        seat,
        subject,
        RECEIPT,
        context,
        documents=attached,
        recipient=reply.recipient,
        in_reply_to=reply.in_reply_to,
        held=held,
    )
    if capped:
        mail.next_try_at = club.now + REPLY_WINDOW
        mail.save()
    return mail


def _queue_report(referee: Referee, seat: Seat, report: Report, news: list[Note], attached: list[int]) -> Outgoing:
    context = common_context(referee, seat, with_options=True)
    context |= {"news": news, "commitments": commitments(referee), "view": report.view}
    # Where a GM plays, everybody sees what the GM did.
    if seat.player and referee.a_gm_plays:
        turns = referee.closed_turns
        context["interventions"] = [
            w for turn in turns for w in journal.entries(referee.campaign, turn, journal.INTERVENTION)
        ]
    return queue(referee.club, referee.campaign, seat, report.subject, report.template, context, documents=attached)
