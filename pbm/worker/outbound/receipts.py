"""Queues the receipt for a mail, or adds it to an hourly summary where the sender writes too often."""

from pbm.engine.notes import Note, not_overtaken, note
from pbm.engine.protocol import View
from pbm.engine.shared_word_clashes import taken_by
from pbm.store.mail_metadata import MailMetadata, News
from pbm.store.models import Outgoing, Seat
from pbm.worker.campaign import meetings
from pbm.worker.campaign.receipt import Receipt, Reply
from pbm.worker.campaign.referee import Referee
from pbm.worker.outbound.contexts import MOST_NEWS, Timed, common_context, common_metadata, take_news
from pbm.worker.outbound.merged_contexts import summary_context
from pbm.worker.outbound.small_news import still_true, warning_of_early_close
from pbm.worker.runtime.outbox import MOST_REPLIES, RECEIPT, REPLY_WINDOW, queue, recent_replies
from pbm.worker.runtime.shared_words import specs_of
from pbm.worker.runtime.subjects import tag


def receipt_news(referee: Referee, reply: Reply, latest: list[News], timed: Timed) -> list[News]:
    seat, receipt = reply.seat, reply.receipt
    news = [News.of(what) for what in _among_the_others(referee, seat)] if receipt.asks_status and seat.player else []
    if not reply.recipient:
        return news + latest
    return news + take_news(referee, seat, latest) + _early_close_warnings(referee, seat, receipt, timed)


def _early_close_warnings(referee: Referee, seat: Seat, receipt: Receipt, timed: Timed) -> list[News]:
    if not receipt.said or receipt.title:
        return []
    given = (row for row, wait in timed if wait.sealed and seat.player not in wait.owed_by)
    return [warning for row in given for warning in warning_of_early_close(referee, seat, row)]


def receipt_context(referee: Referee, seat: Seat, receipt: Receipt, timed: Timed) -> View:
    needs_view = receipt.failures or receipt.question or receipt.wants_position or receipt.wants_help
    # pbm's help for a word does not describe a game's word of the same name.
    taken = taken_by(referee.game.orders)
    specs = [spec for spec in specs_of(referee.game) if spec.word not in taken] if receipt.wants_help else []
    # Before the first turn each player owes something different, which only their view can tell.
    is_enrolling = referee.campaign.turn == 0 and any(seat.player in wait.owed_by for _, wait in timed)
    return {
        **common_context(referee, seat, timed),
        "answer": {**vars(receipt), "said": not_overtaken(receipt.said), "documents": []},
        "position": referee.game.view(referee.state, seat.player) if needs_view or is_enrolling else None,
        "summary_of": 0,
        "order_words": list(dict.fromkeys(spec.word for spec in specs if spec.open_to(gm=seat.player is None))),
    }


def _among_the_others(referee: Referee, seat: Seat) -> list[Note]:
    """Whom this player is to fight, and who else is awaited. What each of them owes is their own business."""
    battle = meetings.unplayed_by(referee, seat.player)
    said = [note("battle_is_between", place=battle.meeting, players=battle.concerns)] if battle else []
    others = sorted({player for wait in referee.waits for player in wait.owed_by if player != seat.player})
    return [*said, note("others_awaited", players=others)] if others else said


def queue_receipt(
    referee: Referee, reply: Reply, context: View, news: list[News], files: list[int], is_notice: bool, timed: Timed
) -> int:
    """`is_notice` is for a receipt that is the first to tell of a deadline."""
    club, seat, receipt = referee.club, reply.seat, reply.receipt
    metadata = common_metadata(referee, seat, timed, with_options=receipt.wants_position)
    metadata.with_calendar &= is_notice
    metadata.news, metadata.choices, metadata.refuses = news, receipt.choices, bool(receipt.failures)
    metadata.held, metadata.readings = receipt.held, [proposal.id for proposal in receipt.proposals]
    if receipt.proposals:
        metadata.options = [tuple(proposal.orders) for proposal in receipt.proposals]
    recent = recent_replies(club, reply.recipient)
    # Whatever keeps writing may be a machine. One summary an hour cannot feed a loop.
    capped = len(recent) >= MOST_REPLIES
    if capped:
        context = {**context, "position": referee.game.view(referee.state, seat.player), "summary_of": 1}
        unsent = Outgoing.id.in_(recent), Outgoing.seat == seat, Outgoing.next_try_at > club.now, Outgoing.tries == 0
        if summary := Outgoing.select().where(*unsent, Outgoing.status == "queued").first():
            summary.tag = tag(referee.campaign, seat)
            return _add_to_summary(summary, context, metadata, files)
    return queue(
        club,
        referee.campaign,
        seat,
        note("subject_summary") if capped else receipt.subject,
        RECEIPT,
        context,
        metadata=metadata,
        documents=files,
        recipient=reply.recipient,
        in_reply_to=reply.in_reply_to,
        held=None if capped else metadata.held,
        not_before=club.now + REPLY_WINDOW if capped else None,
    )


def _add_to_summary(summary: Outgoing, context: View, metadata: MailMetadata, files: list[int]) -> int:
    """The latest receipt takes the summary's place, and keeps its refused lines, its question and its news."""
    summary.context = summary_context(summary, context)
    metadata.news = still_true([*summary.metadata.news, *metadata.news], metadata.closes)[-MOST_NEWS:]
    metadata.choices = list(dict.fromkeys([*summary.metadata.choices, *metadata.choices]))
    metadata.held = metadata.held or summary.metadata.held
    metadata.refuses |= summary.metadata.refuses
    summary.metadata, summary.documents = metadata, files or summary.documents
    summary.save()
    return int(summary.id)
