"""One group of orders being carried out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import Input, Refusal
from pbm.store.models import Seat
from pbm.worker.campaign.receipt import Receipt
from pbm.worker.campaign.referee import Referee


@dataclass(frozen=True)
class OrderRequest:
    """`by_gm` marks a player's orders that the GM enters or approves. `execute` carries out a further request."""

    referee: Referee
    seat: Seat
    orders: Sequence[Order]
    receipt: Receipt
    execute: Callable[["OrderRequest"], Refusal | None]
    confirmed: bool = False
    by_gm: bool = False

    @property
    def order(self) -> Order:
        return self.orders[0]

    @property
    def values(self) -> tuple[str, ...]:
        return self.order.values

    @property
    def player(self) -> str:
        return self.seat.player or ""

    def say(self, *notes: Note) -> None:
        self.receipt.said += notes

    def play(self, given: Input) -> None:
        if isinstance(outcome := self.referee.play(given), Refusal):
            raise outcome
        self.say(*outcome)

    def named_seat(self) -> Seat:
        """That of the player whom the order names, who may have left earlier in the same mail."""
        if seat := self.referee.seat_of(self.values[0]):
            return seat
        raise Refusal(note("no_such_player", name=self.values[0], players=self.referee.players))

    def ask_first(self, why: Note) -> None:
        if not self.confirmed:
            raise Refusal(why, kind="doubtful")

    def needs_running_campaign(self) -> None:
        if self.referee.finished:
            raise Refusal(note("campaign_over"))

    def needs_unlocked_orders(self) -> None:
        campaign = self.referee.campaign
        if campaign.turn in self.seat.locked_turns and any(wait.sealed for wait in self.referee.waits):
            raise Refusal(note("locked_by_preview"))
        if campaign.locked and not self.by_gm:
            raise Refusal(note("locked_by_rewind"))

    def needs_no_stake(self, player: str | None = None) -> None:
        """A GM who plays decides no matter of their own: that of `player`, or with none named, any."""
        own = self.referee.played_by(self.seat)
        for wait in self.referee.waits if own else ():
            if own and own.player in wait.concerns and player in (None, *wait.concerns):
                raise Refusal(note("deputy_decides"))


Handler = Callable[[OrderRequest], None]
HANDLERS: dict[str, Handler] = {}


def handles(*words: str) -> Callable[[Handler], Handler]:
    """Makes a function the handler of these shared order words."""

    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(words, handler))
        return handler

    return register
