"""`pbm do`: orders given at the keyboard, as the GM or on a player's behalf."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from pbm.engine.notes import CommandError, note
from pbm.engine.orders import order
from pbm.engine.parsing.order_text import Group, ParsedOrders
from pbm.engine.protocol import GM, Proceed, Refusal, View
from pbm.engine.text import folded_words, without_invisible
from pbm.store import journal
from pbm.store.database import transaction
from pbm.store.models import Seat
from pbm.worker.campaign.receipt import Receipt, RefusedLine, Reply
from pbm.worker.campaign.referee import Referee, campaign_named
from pbm.worker.orders import held_orders
from pbm.worker.orders.execute import execute, execute_orders
from pbm.worker.orders.grouping import read_strictly, readable_groups
from pbm.worker.orders.handlers.on_behalf import enter_groups, has_sealed_orders
from pbm.worker.orders.request import OrderRequest
from pbm.worker.outbound.queue_mail import queue_pending_mail
from pbm.worker.runtime.open_club import open_locked
from pbm.worker.runtime.outbox import RECEIPT
from pbm.worker.runtime.renderer import Renderer
from pbm.worker.runtime.shared_words import only_asks
from pbm.worker.tick.advance import advance
from pbm.worker.tick.run import catch_up, check_clock

_CLOSING = ("RESOLVE", "END")
# What is doubtful about these is not in the line that the GM typed, so they are asked about at the keyboard too.
_ASKED_FIRST = ("RELOAD", "ADDRESS", "REPLACE")


def do(home: Path, name: str, text: str, player: str | None = None, now: datetime | None = None) -> tuple[str, bool]:
    """Returns the receipt, and whether every line stood."""
    text = without_invisible(text)
    with open_locked(home, now) as club:
        seen = campaign_named(name)
        check_clock(club)
        # Mail that has arrived comes first, or RESOLVE would make it late.
        inbox_read = catch_up(club)
        with transaction():
            referee = Referee(club, campaign_named(name))
            moved_on = (seen.turn, seen.step) != (referee.campaign.turn, referee.campaign.step)
            seat, receipt = _seat(referee, player), Receipt()
            parsed_orders = read_strictly(referee, seat.player, text)
            if _would_show_mailed_orders(referee, seat):
                # FOR tells the GM only which lines stood.
                entered = [order("FOR", seat.player, text)] if parsed_orders.has_orders else []
                seat, parsed_orders = _seat(referee, None), ParsedOrders(orders=entered)
            referee.replies[seat.id] = Reply(seat, receipt, seat.addresses[0] if seat.player else "")
            groups = []
            for group in _groups(referee, seat, parsed_orders, receipt):
                first = group.orders[0]
                if moved_on and not only_asks(first.word, referee.game):
                    receipt.fail(Refusal(note("moved_on_meanwhile"), first.line))
                elif first.word in _CLOSING and not inbox_read:
                    receipt.fail(Refusal(note("resolve_blind", why=club.faults), first.line))
                else:
                    groups.append(group)
            _carry_out(referee, seat, groups, receipt)
            referee.play(Proceed())
            context = queue_pending_mail(referee).get(seat.id)
        if inbox_read and any(group.name == "REPLAY" for group in groups):
            advance(club)
        if context and seat.player:
            context = _printable(referee, receipt, context)
        renderer = Renderer(None, referee.game, referee.campaign.language, club.settings.timezone)
        if context is None:
            return renderer.wording().say(note("player_left", player=seat.player or note("the_gm"))) + "\n", True
        stood = not (receipt.failures or receipt.question)
        return renderer.page(RECEIPT, {**context, "no_footer": True, "at_keyboard": True}), stood


def _seat(referee: Referee, player: str | None) -> Seat:
    if player is None:
        # The keyboard is a deputy's where there is one, since a GM who plays may not decide everything.
        return min((seat for seat in referee.seats if seat.player is GM), key=lambda gm: bool(referee.played_by(gm)))
    if found := next(
        (seat for seat in referee.seats if seat.player and folded_words(seat.player) == folded_words(player)), None
    ):
        return found
    raise CommandError(note("no_such_player", name=player, players=referee.players))


def _would_show_mailed_orders(referee: Referee, seat: Seat) -> bool:
    """Whether this player's receipt could tell of a sealed or held order that the GM did not type."""
    if seat.player is GM or not any(wait.sealed for wait in referee.waits):
        return False
    has_written = bool(seat.ordered_at and seat.ordered_at >= referee.campaign.turn_opened_at)
    return (has_written and has_sealed_orders(referee, seat)) or bool(held_orders.open_for(seat))


def _printable(referee: Referee, receipt: Receipt, context: View) -> View:
    """A player's receipt, less what the GM at the keyboard must not learn from it."""
    if referee.game.hides_dice:
        # The legal choices name the cards in the hand.
        receipt = replace(receipt, failures=[replace(failure, choices=()) for failure in receipt.failures])
    if referee.a_gm_plays:
        # Where the player stands includes what a deputy entered for them, and the keyboard may be a rival's.
        receipt, context = replace(receipt, wants_position=False, wants_help=False), {**context, "position": None}
    return {**context, "answer": {**vars(receipt), "documents": []}}


def _groups(referee: Referee, seat: Seat, parsed_orders: ParsedOrders, receipt: Receipt) -> list[Group]:
    if not parsed_orders.has_orders:
        receipt.failures.append(RefusedLine("", note("no_orders_found")))
        receipt.wants_help = True
    return readable_groups(referee, seat.player, parsed_orders, receipt)


def _carry_out(referee: Referee, seat: Seat, groups: list[Group], receipt: Receipt) -> None:
    campaign, now = referee.campaign, referee.club.now
    if seat.player:
        referee.tell(note("secret", what=note("gm_saw_answer")), seat.player)
        if enter_groups(OrderRequest(referee, seat, (), receipt, execute), seat, groups, receipt):
            what = note("gm_ordered", order=order("FOR", seat.player))
            journal.record(campaign, campaign.turn, now, journal.INTERVENTION, what)
        return
    held, reasons = [], []
    for group in groups:
        refusal = execute_orders(referee, seat, group.orders, receipt, group.orders[0].word not in _ASKED_FIRST)
        if refusal and refusal.kind == "doubtful":
            held.append(group)
            reasons.append(refusal.why)
        elif refusal:
            receipt.fail(refusal)
    if held:
        held_orders.hold(referee, seat, held, reasons, now, receipt, on_time=True)
    if receipt.question:
        receipt.said.append(note("confirm_at_keyboard", name=campaign.name, held=receipt.question.id))
    # A file or a new code cannot be printed.
    if receipt.documents or any(group.name == "REISSUE" and not group.orders[0].values for group in groups):
        referee.replies[seat.id] = Reply(seat, receipt, seat.addresses[0])
