"""Queues the receipt for a mail, or adds it to an hourly summary where the sender writes too often."""

from collections.abc import Sequence

from pydantic_core import to_jsonable_python

from pbm.engine.later_words import taken_by
from pbm.engine.notes import Note, not_overtaken, note
from pbm.engine.protocol import View, Wait
from pbm.store.mail_metadata import MailMetadata
from pbm.store.models import Deadline, Outgoing, Seat
from pbm.worker.campaign import meetings
from pbm.worker.campaign.receipt import Receipt, Reply
from pbm.worker.campaign.referee import Referee
from pbm.worker.outbound.contexts import MOST_NEWS, common_context, common_metadata
from pbm.worker.outbound.small_news import has_warning, still_true, warning_of_early_close
from pbm.worker.runtime.outbox import MOST_REPLIES, RECEIPT, REPLY_WINDOW, queue, recent_replies
from pbm.worker.runtime.shared_words import specs_of
from pbm.worker.runtime.subjects import tag

Timed = Sequence[tuple[Deadline, Wait]]


def early_close_warnings(referee: Referee, seat: Seat, receipt: Receipt, timed: Timed) -> list[Note]:
    if not receipt.said or receipt.title:
        return []
    given = (row for row, wait in timed if wait.sealed and seat.player not in wait.owed_by)
    return [warning for row in given for warning in warning_of_early_close(referee, seat, row)]


def receipt_context(referee: Referee, seat: Seat, receipt: Receipt, news: list[Note], timed: Timed) -> View:
    needs_view = receipt.failures or receipt.question or receipt.wants_position or receipt.wants_help
    # pbm's help for a word does not describe a game's word of the same name.
    taken = taken_by(referee.game.orders)
    specs = [spec for spec in specs_of(referee.game) if spec.word not in taken] if receipt.wants_help else []
    # Before the first turn each player owes something different, which only their view can tell.
    is_enrolling = referee.campaign.turn == 0 and any(seat.player in wait.owed_by for _, wait in timed)
    return {
        **common_context(referee, seat, timed),
        "answer": {**vars(receipt), "said": not_overtaken(receipt.said), "documents": []},
        "news": [*_among_the_others(referee, seat), *news] if receipt.asks_status and seat.player else news,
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


def queue_receipt(referee: Referee, reply: Reply, context: View, files: list[int], is_notice: bool, warns: bool) -> int:
    """`is_notice` is for a receipt that is the first to tell of a deadline; `warns`, one of an early close."""
    club, seat, receipt = referee.club, reply.seat, reply.receipt
    metadata = common_metadata(referee, seat, with_options=receipt.wants_position)
    metadata.with_calendar &= is_notice
    metadata.choices, metadata.refuses, metadata.warns_of_early_close = receipt.choices, bool(receipt.failures), warns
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
    before, latest = summary.context["answer"], context["answer"]
    news = still_true(*to_jsonable_python([[*summary.context["news"], *context["news"]], context["closes"]]))
    summary.context = {
        **context,
        "answer": {
            **latest,
            "failures": [*before["failures"], *latest["failures"]][-MOST_REPLIES:],
            "question": latest["question"] or before["question"],
        },
        "news": news[-MOST_NEWS:],
        "summary_of": summary.context["summary_of"] + 1,
    }
    metadata.choices = list(dict.fromkeys([*summary.metadata.choices, *metadata.choices]))
    metadata.held = metadata.held or summary.metadata.held
    metadata.refuses |= summary.metadata.refuses
    metadata.warns_of_early_close = has_warning(news[-MOST_NEWS:])
    summary.metadata, summary.documents = metadata, files or summary.documents
    summary.save()
    return int(summary.id)
