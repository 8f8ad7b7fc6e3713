"""Turns what a referee has to tell into queued mail, in the transaction that changed the state."""

from collections.abc import Sequence

from pbm.engine.notes import Note, note
from pbm.engine.protocol import GM, Report, View
from pbm.store import journal
from pbm.store.models import Seat
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee
from pbm.worker.outbound.attachments import Attachments
from pbm.worker.outbound.contexts import (
    commitments,
    common_context,
    common_metadata,
    keep_for_next_mail,
    take_news,
)
from pbm.worker.outbound.receipts import queue_receipt, receipt_context
from pbm.worker.runtime.outbox import queue


def queue_pending_mail(referee: Referee) -> dict[int, View]:
    """Each reader gets their receipt and reports, or else one mail of news if there is any.

    Returns each receipt's context by seat, for `pbm do` to print.
    """
    opened = deadlines.sync_with_waits(referee)
    attachments = Attachments(referee)
    contexts = {}
    has_more_than_replies = bool(referee.happenings or referee.reports or opened)
    for seat in (seat for seat in referee.seats if has_more_than_replies or seat.id in referee.replies):
        news = [heard.what for heard in referee.happenings if seat.player in heard.audience]
        reports = [report for report in referee.reports if report.to == seat.player]
        newly_owed = [row for row, wait in opened if seat.player in wait.owed_by]
        mail_id = None
        if reply := referee.replies.get(seat.id):
            told = take_news(referee, seat, news) if reply.recipient else news
            contexts[seat.id], news = receipt_context(referee, seat, reply.receipt, told), []
            if reply.recipient:
                files = [attachments.stored(document, seat) for document in reply.receipt.documents]
                is_notice = bool(newly_owed and not reports)
                mail_id = queue_receipt(referee, reply, contexts[seat.id], files, is_notice)
        for at, report in enumerate(reports):
            files = [attachments.stored(document, seat) for document in report.documents]
            mail_id = _queue_report(referee, seat, report, news, files + ([] if at else attachments.dice_files))
            news = []
        if news and seat.player is GM and not referee.gm_must_hear:
            keep_for_next_mail(referee, seat, news)
        elif news or (newly_owed and not mail_id):
            mail_id = queue_news(referee, seat, news)
        for row in newly_owed if mail_id else ():
            row.notices = {**row.notices, seat.player: mail_id}
            row.save(only=["notices"])
    referee.happenings, referee.reports, referee.closed_turns, referee.replies = [], [], [], {}
    referee.gm_must_hear = False
    return contexts


def queue_news(referee: Referee, seat: Seat, latest: Sequence[Note], subject: Note | None = None) -> int:
    """With no `subject`, the news gives it."""
    news, metadata = take_news(referee, seat, latest), common_metadata(referee, seat)
    if subject is None:
        subject = note("subject_owed" if metadata.owed else "subject_news")
        metadata.headlines = [Note.model_validate(what) for what in news]
    context = {**common_context(referee, seat), "news": news}
    return queue(referee.club, referee.campaign, seat, subject, "mail/news.txt", context, metadata=metadata)


def _queue_report(referee: Referee, seat: Seat, report: Report, news: list[Note], files: list[int]) -> int:
    club, campaign = referee.club, referee.campaign
    context = common_context(referee, seat)
    context |= {"news": take_news(referee, seat, news), "commitments": commitments(referee), "view": report.view}
    # Where a GM plays, everybody sees what the GM did.
    if seat.player and referee.a_gm_plays:
        context["interventions"] = [
            what for turn in referee.closed_turns for what in journal.entries(campaign, turn, journal.INTERVENTION)
        ]
    metadata = common_metadata(referee, seat, with_options=True)
    metadata.is_report = True
    return queue(club, campaign, seat, report.subject, report.template, context, metadata=metadata, documents=files)
