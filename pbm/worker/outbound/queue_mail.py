"""Turns what a referee has to tell into queued mail, in the transaction that changed the state."""

from collections.abc import Sequence
from datetime import datetime

from pbm.engine.notes import Note, note
from pbm.engine.protocol import GM, Report, View
from pbm.store import journal
from pbm.store.mail_metadata import News
from pbm.store.models import Seat
from pbm.worker.campaign import deadlines, end_date
from pbm.worker.campaign.referee import Referee
from pbm.worker.outbound.attachments import Attachments
from pbm.worker.outbound.contexts import (
    Timed,
    common_context,
    common_metadata,
    keep_for_next_mail,
    take_news,
)
from pbm.worker.outbound.dice_hashes import DiceHashes
from pbm.worker.outbound.receipts import queue_receipt, receipt_context, receipt_news
from pbm.worker.outbound.small_news import as_news, news_expires_at, waits_until
from pbm.worker.runtime.outbox import NEWS, queue


def queue_pending_mail(referee: Referee) -> dict[int, View]:
    """Queues each reader's receipt and reports, or else their news. `join_mail` later makes one mail of them.

    Returns each receipt's context by seat, for `pbm do` to print.
    """
    opened = deadlines.sync_with_waits(referee)
    timed = deadlines.update_early_close(referee)
    end_date.warn_as_turn_opens(referee)
    attachments, hashes = Attachments(referee), DiceHashes(referee)
    contexts = {}
    has_more_than_replies = bool(referee.happenings or referee.reports or opened)
    readers = referee.every_seat if has_more_than_replies else map(referee.seat, sorted(referee.replies))
    for seat in [seat for seat in readers if seat.status == "active"]:
        heard = [one for one in referee.happenings if seat.player in one.audience]
        news = [as_news(one) for one in heard]
        reports = [report for report in referee.reports if report.to == seat.player]
        newly_owed = [row for row, wait in opened if seat.player in wait.owed_by]
        new_hashes = hashes.files_for(seat, heard, has_report=bool(reports))
        mail_id = None
        if reply := referee.replies.get(seat.id):
            told, news = receipt_news(referee, reply, news, timed), []
            context = receipt_context(referee, seat, reply.receipt, timed)
            contexts[seat.id] = {**context, "news": told}
            if reply.recipient:
                files = [attachments.stored(document, seat) for document in reply.receipt.documents]
                is_notice = bool(newly_owed and not reports)
                files += [] if reports else new_hashes
                mail_id = queue_receipt(referee, reply, context, told, files, is_notice, timed)
        for at, report in enumerate(reports):
            files = [attachments.stored(document, seat) for document in report.documents]
            dice = [] if at else [*attachments.dice_files, *new_hashes]
            until = None if dice else waits_until(referee, seat, heard if news else [], report)
            mail_id = _queue_report(referee, seat, report, news, files + dice, hashes, until, timed)
            news = []
        if news and seat.player is GM and not referee.gm_must_hear:
            keep_for_next_mail(referee, seat, news)
        elif news or (newly_owed and not mail_id):
            mail_id = queue_news(referee, seat, news, files=new_hashes, until=waits_until(referee, seat, heard))
        for row in newly_owed if mail_id else ():
            row.notices = {**row.notices, seat.player: mail_id}
            row.save(only=["notices"])
    referee.happenings, referee.reports, referee.closed_turns, referee.replies = [], [], [], {}
    referee.gm_must_hear = False
    return contexts


def queue_news(
    referee: Referee,
    seat: Seat,
    latest: Sequence[Note],
    subject: Note | None = None,
    files: Sequence[int] = (),
    until: datetime | None = None,
) -> int:
    """With no `subject`, the news gives it. It may wait `until` some time for the reader's next mail."""
    fresh = [what if isinstance(what, News) else News.of(what) for what in latest]
    news, timed = take_news(referee, seat, fresh), deadlines.open_deadlines(referee)
    metadata = common_metadata(referee, seat, timed)
    metadata.news = news
    if subject is None:
        subject = note("subject_owed" if metadata.owed else "subject_news")
        metadata.headlines = list(news)
    return queue(
        referee.club,
        referee.campaign,
        seat,
        subject,
        NEWS,
        common_context(referee, seat, timed),
        metadata=metadata,
        documents=files,
        waits_until=until,
        expires_at=news_expires_at(fresh) if until else None,
    )


def _queue_report(
    referee: Referee,
    seat: Seat,
    report: Report,
    news: list[News],
    files: list[int],
    hashes: DiceHashes,
    until: datetime | None,
    timed: Timed,
) -> int:
    context = common_context(referee, seat, timed)
    # A club's own template may print the commitments.
    context |= {"commitments": hashes.open_turns, "view": report.view}
    # Where a GM plays, everybody sees what the GM did.
    if seat.player and referee.a_gm_plays:
        context["interventions"] = [
            what
            for turn in referee.closed_turns
            for what in journal.entries(referee.campaign, turn, journal.INTERVENTION)
        ]
    metadata = common_metadata(referee, seat, timed, with_options=True)
    metadata.news = take_news(referee, seat, news)
    metadata.is_report, metadata.is_interim = True, bool(until)
    metadata.gives_way, metadata.has_no_view = report.gives_way, not report.view
    return queue(
        referee.club,
        referee.campaign,
        seat,
        report.subject,
        report.template,
        context,
        metadata=metadata,
        documents=files,
        waits_until=until,
    )
