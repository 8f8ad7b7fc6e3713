"""A battle fought on a table, and the claims by which its result is decided."""

from typing import Literal

from pydantic import BaseModel

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import Option, PlayerId, Refusal, Wait

# A plain CONFIRM that names no held order reaches the game, where it means AGREE.
AGREEING = ("AGREE", "CONFIRM")
REPORT_SPECS = (
    OrderSpec("WINNER", ["player"], "battle"),
    OrderSpec("TIE", ["", "player"], "battle"),
    *(OrderSpec(word, group="battle") for word in AGREEING),
    OrderSpec("DISPUTE", ["", "text"], "battle"),
)
RULING_SPECS = tuple(OrderSpec(word, ["player"], speaker="gm") for word in ("WINNER", "TIE", "ANNUL", "FORFEIT"))


class Result(BaseModel, frozen=True):
    kind: Literal["won", "tie", "annulled", "walkover"]
    winner: PlayerId | None = None

    @property
    def was_fought(self) -> bool:
        return self.kind in ("won", "tie")

    def as_note(self) -> Note:
        return note(f"result_{self.kind}", winner=self.winner)


class Battle(BaseModel):
    """In `claims`, None is a dispute that names no other result."""

    place: str
    players: list[PlayerId]
    absent: list[PlayerId] = []
    claims: dict[PlayerId, Result | None] = {}
    claims_opened: int = 0
    overdue: bool = False
    result: Result | None = None
    ratings: dict[PlayerId, int] = {}

    @property
    def present(self) -> list[PlayerId]:
        return [player for player in self.players if player not in self.absent]

    @property
    def standing_claim(self) -> Result | None:
        """The one result that has been reported, if nobody has said otherwise."""
        claims = list(self.claims.values())
        return claims[0] if claims and all(claim == claims[0] for claim in claims) else None

    @property
    def silent(self) -> tuple[PlayerId, ...]:
        return tuple(player for player in self.present if player not in self.claims)

    def claim(self, player: PlayerId, given: Order, confirmed: bool = False) -> Result | None:
        """Records what a fighter says, and returns the result claimed."""
        before = self.standing_claim
        if before and given.word in AGREEING and self.claims_opened > 1 and not confirmed:
            # The agreement may answer the report that this one replaced.
            raise Refusal(note("report_has_changed", result=before.as_note()), given.line, kind="doubtful")
        self.claims[player] = self._claimed(player, given)
        if self.standing_claim not in (None, before):
            self.claims_opened += 1
        return self.claims[player]

    def report_of(self, player: PlayerId) -> Note:
        claim = self.claims[player]
        return note("report_heard", player=player, place=self.place, result=claim and claim.as_note())

    def remove(self, player: PlayerId) -> None:
        """For one who leaves the campaign: no claim by or for that player counts."""
        self.players.remove(player)
        self.claims = {name: one for name, one in self.claims.items() if player not in (name, one and one.winner)}

    def wait(self, turn: int) -> Wait | None:
        if self.result:
            return None
        key = f"{turn}/{self.place}"
        fighters = tuple(self.present)
        values = {"place": self.place, "players": self.present}
        if claim := self.standing_claim:
            what = note("owes_agreement", result=claim.as_note(), **values)
            return Wait(f"agreement/{key}/{self.claims_opened}", what, self.silent, "dispute", concerns=fighters)
        if self.claims or self.overdue:
            kind = "decide_dispute" if self.claims else "decide_overdue"
            return Wait(f"ruling/{key}", note(kind, rulings=self.rulings(), **values), concerns=fighters)
        what = note("owes_battle", example=order("WINNER", self.present[0]), **values)
        return Wait(f"battle/{key}", what, fighters, "battle", concerns=fighters)

    def options(self, player: PlayerId) -> list[Option]:
        if self.result or player not in self.present:
            return []
        results: list[Option] = [*((order("WINNER", name),) for name in self.present), (order("TIE"),)]
        if self.standing_claim and player in self.silent:
            return [(order("AGREE"),), (order("DISPUTE"),), *results]
        return results

    def rulings(self) -> list[Option]:
        first = self.present[0]
        return [*((order("WINNER", name),) for name in self.present), (order("TIE", first),), (order("ANNUL", first),)]

    def _claimed(self, player: PlayerId, given: Order) -> Result | None:
        if given.word == "TIE":
            return Result(kind="tie")
        if given.word == "WINNER":
            if given.values[0] not in self.present:
                why = note("not_in_this_battle", player=given.values[0], place=self.place)
                raise Refusal(why, given.line, self.options(player))
            return Result(kind="won", winner=given.values[0])
        others = [claim for name, claim in self.claims.items() if name != player and claim]
        if not others:
            raise Refusal(note("nothing_reported_yet"), given.line, self.options(player))
        if given.word not in AGREEING:
            return None
        if any(claim != others[0] for claim in others):
            raise Refusal(note("reports_differ"), given.line, self.options(player), "ambiguous")
        return others[0]
