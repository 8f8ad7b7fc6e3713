"""A battle fought on a table, and the claims by which its result is decided."""

from typing import Literal

from pydantic import BaseModel

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import Option, PlayerId, Refusal, Wait
from pbm.engine.shared_word_clashes import PartOfSharedWord

# A plain CONFIRM that names no held order reaches the game, where it means AGREE.
AGREEING = ("AGREE", "CONFIRM")
REPORT_SPECS = (
    OrderSpec("WINNER", ["player"], "battle"),
    *(OrderSpec(word, ["", "player"], "battle") for word in ("TIE", "UNFINISHED")),
    *(OrderSpec(word, group="battle") for word in AGREEING),
    OrderSpec("DISPUTE", ["", "text"], "battle"),
)
RULING_SPECS = (
    *(OrderSpec(word, ["player", "player marker=turn number"], speaker="gm") for word in ("WINNER", "TIE", "ANNUL")),
    *(OrderSpec(word, ["player"], speaker="gm") for word in ("UNFINISHED", "FORFEIT")),
)
# The worker finds the late move and plays the turn again. The game only says whether that is still possible.
ADMIT_SPEC = PartOfSharedWord("ADMIT", ["player"], speaker="gm")
RESULT_KINDS = {"WINNER": "won", "TIE": "tie", "ANNUL": "annulled", "UNFINISHED": "annulled"}


class Result(BaseModel, frozen=True):
    """A battle that is `unfinished` ran out of time, which annuls it."""

    kind: Literal["won", "tie", "annulled", "walkover"]
    winner: PlayerId | None = None
    unfinished: bool = False

    @classmethod
    def ordered(cls, given: Order) -> "Result":
        winner = given.values[0] if given.word == "WINNER" else None
        return cls.model_validate(
            {"kind": RESULT_KINDS[given.word], "winner": winner, "unfinished": given.word == "UNFINISHED"}
        )

    @property
    def was_fought(self) -> bool:
        return self.kind in ("won", "tie")

    def as_note(self) -> Note:
        return note("result_unfinished" if self.unfinished else f"result_{self.kind}", winner=self.winner)


class Battle(BaseModel):
    """In `claims`, None is a dispute that names no other result.

    `unanswered` counts the deadlines that a side let pass without listing its casualties. The `restated` have had
    their say on kills that do not fit. Once `reports_stand`, by the GM's word, they are checked no more.
    """

    place: str
    players: list[PlayerId]
    absent: list[PlayerId] = []
    claims: dict[PlayerId, Result | None] = {}
    claims_opened: int = 0
    overdue: bool = False
    result: Result | None = None
    ratings: dict[PlayerId, int] = {}
    unanswered: dict[PlayerId, int] = {}
    restated: list[PlayerId] = []
    reports_stand: bool = False

    @property
    def present(self) -> list[PlayerId]:
        return [player for player in self.players if player not in self.absent]

    @property
    def standing_claim(self) -> Result | None:
        """The one result that has been reported, if nobody has said otherwise."""
        claims = list(self.claims.values())
        return claims[0] if claims and all(claim == claims[0] for claim in claims) else None

    @property
    def default_result(self) -> Result:
        """What it comes to if the turn closes now: an undisputed report stands, and any other battle is annulled."""
        return self.result or self.standing_claim or Result(kind="annulled")

    def absent_after_ruling(self, side: str) -> list[PlayerId]:
        """A ruling that names a side takes back its forfeit."""
        return [] if len(self.present) == 1 else [name for name in self.absent if name != side]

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
        meeting = "" if self.claims else self.place
        if self.claims or self.overdue:
            kind = "decide_dispute" if self.claims else "decide_overdue"
            what = note(kind, rulings=self.rulings(), **values)
            return Wait(f"ruling/{key}", what, concerns=fighters, meeting=meeting)
        what = note("owes_battle", example=order("WINNER", self.present[0]), **values)
        return Wait(f"battle/{key}", what, fighters, "battle", concerns=fighters, meeting=meeting)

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
        if given.word in RESULT_KINDS:
            if given.word == "WINNER" and given.values[0] not in self.present:
                why = note("not_in_this_battle", player=given.values[0], place=self.place)
                raise Refusal(why, given.line, self.options(player))
            return Result.ordered(given)
        others = [claim for name, claim in self.claims.items() if name != player and claim]
        if not others:
            raise Refusal(note("nothing_reported_yet"), given.line, self.options(player))
        if given.word not in AGREEING:
            return None
        if any(claim != others[0] for claim in others):
            raise Refusal(note("reports_differ"), given.line, self.options(player), "ambiguous")
        return others[0]
