"""Words that only ask."""

from typing import Literal

from pbm.engine.notes import note
from pbm.engine.protocol import GM, Refusal
from pbm.store import journal
from pbm.store.models import Journal, Outgoing
from pbm.worker.orders.request import Act
from pbm.worker.outbound.contexts import common_context
from pbm.worker.runtime.outbox import MOST_REPLIES, REPLY_WINDOW, queue

_LONGEST_HISTORY = 200


def status(act: Act) -> None:
    act.answer.wants_position = True


def help_me(act: Act) -> None:
    act.answer.wants_position = act.answer.wants_help = True


def send_map(act: Act) -> None:
    _attach(act, "map")


def send_roster(act: Act) -> None:
    _attach(act, "roster")


def history(act: Act) -> None:
    """A player's own orders, or the GM's own interventions."""
    found = []
    for entry, undone in journal.history(act.referee.campaign):
        if act.seat.player is GM and entry.kind == journal.INTERVENTION:
            what = entry.content
        elif act.seat.player and entry.kind == journal.ORDERS and entry.content["speaker"] == act.player:
            what = entry.content["orders"]
        else:
            continue
        found.append(note("history_undone" if undone else "history_entry", turn=entry.turn, at=entry.at, what=what))
    if act.seat.player:
        found = [note("secret", what=entry) for entry in found]
    act.say(*found[-_LONGEST_HISTORY:] or [note("history_empty")])
    act.answer.title = note("subject_history")


def resend(act: Act) -> None:
    """The last notice or report, with today's deadlines and code."""
    referee, seat = act.referee, act.seat
    newest_first = Outgoing.select().where(Outgoing.seat == seat).order_by(Outgoing.id.desc())
    last = next((mail for mail in newest_first.iterator() if "view" in mail.context), None)
    if last is None:
        raise Refusal(note("nothing_to_resend"))
    rewinds = Journal.select().where(Journal.campaign == referee.campaign, Journal.kind == journal.REWIND)
    if rewinds.where(Journal.at >= last.queued_at).exists():
        # It may tell of what has been undone.
        status(act)
        return
    copies = Outgoing.select().where(Outgoing.seat == seat, Outgoing.queued_at > referee.club.now - REPLY_WINDOW)
    if copies.count() >= MOST_REPLIES:
        raise Refusal(note("resend_later"))
    context = {**last.context, **common_context(referee, seat)}
    queue(referee.club, referee.campaign, seat, last.subject, last.template, context, documents=last.documents)
    act.say(note("resent"))
    act.answer.title = note("subject_answer")


def _attach(act: Act, topic: Literal["map", "roster"]) -> None:
    documents = act.referee.game.documents(act.referee.state, act.seat.player, topic)
    if not documents:
        raise Refusal(note("no_such_document"))
    act.answer.documents += documents
    act.say(note("documents_attached"))
    act.answer.title = note("subject_documents")
