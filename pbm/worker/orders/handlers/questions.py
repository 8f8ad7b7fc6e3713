"""Words that only ask."""

from typing import Literal

from pbm.engine.notes import note
from pbm.engine.protocol import GM, Refusal
from pbm.store import journal
from pbm.store.models import Journal, Outgoing
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.outbound.contexts import common_context, common_metadata
from pbm.worker.outbound.merged_contexts import repeated_context
from pbm.worker.runtime.outbox import MOST_REPLIES, REPLY_WINDOW, queue

_LONGEST_HISTORY = 200


@handles("STATUS")
def status(request: OrderRequest) -> None:
    request.receipt.wants_position = request.receipt.asks_status = True


@handles("HELP")
def help_me(request: OrderRequest) -> None:
    request.receipt.wants_position = request.receipt.wants_help = True


@handles("MAP")
def send_map(request: OrderRequest) -> None:
    attach(request, "map")


@handles("HISTORY")
def history(request: OrderRequest) -> None:
    """A player's own orders, or the GM's own interventions."""
    found = []
    for entry, undone in journal.history(request.referee.campaign):
        if request.seat.player is GM and entry.kind == journal.INTERVENTION:
            what = entry.content
        elif request.seat.player and entry.kind == journal.ORDERS and entry.content["speaker"] == request.player:
            what = entry.content["orders"]
        else:
            continue
        found.append(note("history_undone" if undone else "history_entry", turn=entry.turn, at=entry.at, what=what))
    if request.seat.player:
        found = [note("secret", what=entry) for entry in found]
    request.say(*found[-_LONGEST_HISTORY:] or [note("history_empty")])
    request.receipt.title = note("subject_history")


@handles("RESEND")
def resend(request: OrderRequest) -> None:
    """The last notice or report, with today's deadlines and code."""
    referee, seat = request.referee, request.seat
    newest_first = Outgoing.select().where(Outgoing.seat == seat).order_by(Outgoing.id.desc())
    last = next((mail for mail in newest_first.iterator() if _is_whole_report(mail)), None)
    if last is None:
        raise Refusal(note("nothing_to_resend"))
    rewinds = Journal.select().where(Journal.campaign == referee.campaign, Journal.kind == journal.REWIND)
    if rewinds.where(Journal.at >= last.queued_at).exists():
        # It may tell of what has been undone.
        status(request)
        return
    copies = Outgoing.select().where(Outgoing.seat == seat, Outgoing.queued_at > referee.club.now - REPLY_WINDOW)
    if copies.count() >= MOST_REPLIES:
        raise Refusal(note("resend_later"))
    context = repeated_context(last, common_context(referee, seat))
    metadata = common_metadata(referee, seat)
    metadata.is_report, metadata.has_no_view, metadata.news = True, last.metadata.has_no_view, last.metadata.news
    club, campaign = referee.club, referee.campaign
    queue(club, campaign, seat, last.subject, last.template, context, metadata=metadata, documents=last.documents)
    request.say(note("resent"))
    request.receipt.title = note("subject_answer")


def _is_whole_report(mail: Outgoing) -> bool:
    """Not a joined mail, whose receipts would be repeated too."""
    return mail.metadata.is_report and not mail.metadata.parts


def attach(request: OrderRequest, topic: Literal["map", "roster"]) -> None:
    documents = request.referee.game.documents(request.referee.state, request.seat.player, topic)
    if not documents:
        raise Refusal(note("no_such_document"))
    request.receipt.documents += documents
    request.say(note("documents_attached"))
    request.receipt.title = note("subject_documents")
