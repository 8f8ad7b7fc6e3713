"""Turns what a referee has to tell into queued mail, in the transaction that changed the state."""

from collections.abc import Sequence
from datetime import datetime

from pbm.engine.notes import Note, note
from pbm.engine.protocol import GM, Report, View
from pbm.store import journal
from pbm.store.models import Seat
from pbm.worker.campaign import deadlines, end_date
from pbm.worker.campaign.referee import Referee
from pbm.worker.outbound.attachments import Attachments
from pbm.worker.outbound.contexts import (
    common_context,
    common_metadata,
    keep_for_next_mail,
    take_news,
)
from pbm.worker.outbound.dice_hashes import DiceHashes
from pbm.worker.outbound.receipts import early_close_warnings, queue_receipt, receipt_context
from pbm.worker.outbound.small_news import news_expires_at, waits_until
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
        news = [one.what for one in heard]
        reports = [report for report in referee.reports if report.to == seat.player]
        newly_owed = [row for row, wait in opened if seat.player in wait.owed_by]
        new_hashes = hashes.files_for(seat, news, has_report=bool(reports))
        mail_id = None
        if reply := referee.replies.get(seat.id):
            told = take_news(referee, seat, news) if reply.recipient else news
            warnings = early_close_warnings(referee, seat, reply.receipt, timed) if reply.recipient else []
            contexts[seat.id], news = receipt_context(referee, seat, reply.receipt, [*told, *warnings], timed), []
            if reply.recipient:
                files = [attachments.stored(document, seat) for document in reply.receipt.documents]
                is_notice = bool(newly_owed and not reports)
                files += [] if reports else new_hashes
                mail_id = queue_receipt(referee, reply, contexts[seat.id], files, is_notice, bool(warnings))
        for at, report in enumerate(reports):
            files = [attachments.stored(document, seat) for document in report.documents]
            dice = [] if at else [*attachments.dice_files, *new_hashes]
            until = None if dice else waits_until(referee, seat, heard if news else [], report)
            mail_id = _queue_report(referee, seat, report, news, files + dice, hashes, until)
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
    news, metadata = take_news(referee, seat, latest), common_metadata(referee, seat)
    if subject is None:
        subject = note("subject_owed" if metadata.owed else "subject_news")
        metadata.headlines = [Note.model_validate(what) for what in news]
    return queue(
        referee.club,
        referee.campaign,
        seat,
        subject,
        NEWS,
        {**common_context(referee, seat), "news": news},
        metadata=metadata,
        documents=files,
        waits_until=until,
        expires_at=news_expires_at(latest) if until else None,
    )


def _queue_report(
    referee: Referee,
    seat: Seat,
    report: Report,
    news: list[Note],
    files: list[int],
    hashes: DiceHashes,
    until: datetime | None,
) -> int:
    context = common_context(referee, seat)
    # A club's own template may print the commitments.
    context |= {"news": take_news(referee, seat, news), "commitments": hashes.open_turns, "view": report.view}
    # Where a GM plays, everybody sees what the GM did.
    if seat.player and referee.a_gm_plays:
        context["interventions"] = [
            what
            for turn in referee.closed_turns
            for what in journal.entries(referee.campaign, turn, journal.INTERVENTION)
        ]
    metadata = common_metadata(referee, seat, with_options=True)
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
