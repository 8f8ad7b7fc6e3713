"""INFO, PRICES and ROSTER: what a player may look up before choosing."""

from collections.abc import Sequence

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.worker.campaign.info_lookup import CONTENTS, MOST_QUESTIONS, PLAYER, WORD, Topic
from pbm.worker.orders.handlers.questions import attach
from pbm.worker.orders.request import OrderRequest, handles

# Their usage says only how to write them, so each also has an `about_` phrase.
_EXPLAINED = ("CANCEL", "CONFIRM", "HELP", "HISTORY", "LEAVE", "MAP", "PRICES", "RESEND", "STATUS", "WAIT")


@handles("INFO", "ROSTER")
def look_up(request: OrderRequest) -> None:
    """Each line is answered alone, so that one unknown name does not cost the others their answers."""
    asked = list({given.values: given for given in request.orders}.values())
    for given in asked[:MOST_QUESTIONS]:
        try:
            _look_up(request, given)
        except Refusal as refusal:
            if len(asked) == 1:
                raise
            refusal.line = given.line
            request.receipt.fail(refusal)
    if len(asked) > MOST_QUESTIONS:
        _answer(request, [note("info_too_many", most=MOST_QUESTIONS)])


@handles("PRICES")
def prices(request: OrderRequest) -> None:
    _answer(request, _about(request, Topic("prices", "")) or [note("info_no_prices")])


def _look_up(request: OrderRequest, given: Order) -> None:
    if given.word == "ROSTER" and given.values in ((), (request.player,)):
        attach(request, "roster")
        return
    text, topics = given.values[0], request.referee.topics(request.seat.player)
    domains = [PLAYER] if given.word == "ROSTER" else []
    found = topics.named(text, domains)
    if not found:
        choices = [(topics.as_order(given.word, topic),) for topic in topics.nearest(text, domains)]
        why = note("no_such_player", name=text, players=request.referee.players) if domains else None
        raise Refusal(why or note("info_unknown", typed=text), choices=choices, kind="unreadable")
    for topic in found:
        _answer(request, _about(request, topic) or [note("info_nothing_public", typed=text)])


def _about(request: OrderRequest, topic: Topic) -> list[Note]:
    game, state = request.referee.game, request.referee.state
    lines = list(game.info(state, request.seat.player, *topic))
    if topic.domain == CONTENTS:
        lines.insert(0, note("usage_info"))
    elif topic.domain == WORD:
        lines += [note(f"about_{topic.key.lower()}")] if topic.key in _EXPLAINED else []
        lines.append(note(f"usage_{topic.key.lower()}"))
    return lines


def _answer(request: OrderRequest, lines: Sequence[Note]) -> None:
    """Between empty lines. It leaves the mail's subject to any order that changed something."""
    receipt, gap = request.receipt, note("as_written", text="")
    if not receipt.said:
        receipt.title = note("subject_answer")
    request.say(gap, *lines, gap)
