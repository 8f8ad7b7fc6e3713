"""All that the rules need to work on one warband: the rulebook, its modifiers, dice and a log."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from pbm.engine.copy_on_write import LazyCopy
from pbm.engine.copying import copied
from pbm.engine.dice import Dice, RollSpec, label_part
from pbm.engine.notes import Note
from pbm.engine.protocol import PlayerId
from pbm.games.mordheim.tables.amounts import amount_from, dice_in
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import WORDS, Named
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.pending import Choice
from pbm.games.mordheim.warband.roster import Member, Roster
from pbm.games.mordheim.warband.warband import Warband

Picked = TypeVar("Picked")

ROSTER_ROLLS = (
    RollSpec("injury", None, reading="digits", subject=True),
    RollSpec("advance", 2, reading="faces", subject=True),
    RollSpec("follow-up", 1, subject=True),
    *(RollSpec(name, None, reading="faces") for name in ("exploration", "location", "veterans", "price")),
    *(RollSpec(name, 1) for name in ("reroll", "initiative", "pedlar")),
    *(RollSpec(name, 2) for name in ("search", "rare-item", "haggle")),
    RollSpec("random-model", 1, sides=100),
)


@dataclass
class WarbandContext:
    """`reserve` is gold that may not be spent. `unique_found` is the campaign's list of things found only once."""

    rulebook: Rulebook
    player: PlayerId
    bands: Mapping[PlayerId, Warband]
    dice: Dice
    modifiers: Modifiers
    log: Callable[[PlayerId, Note], None]
    unique_found: list[str] = field(default_factory=list)
    reserve: int = 0
    is_dry_run: bool = False
    turn: int = 0

    @property
    def band(self) -> Warband:
        return self.bands[self.player]

    @property
    def roster(self) -> Roster:
        assert self.band.roster, "only a warband with a roster has members"
        return self.band.roster

    @property
    def purse(self) -> int:
        return max(0, self.band.gold - self.reserve)

    def say(self, what: Note) -> None:
        self.log(self.player, what)

    def of(self, player: PlayerId) -> Self:
        return replace(self, player=player, reserve=0)

    def dry_run_copy(self) -> Self:
        """A context on a copy of the warband, with dice that reveal nothing."""
        bands = LazyCopy(self.bands)
        bands[self.player] = copied(self.band)
        return replace(self, bands=bands, dice=Dice.stand_in(), log=lambda *_: None, is_dry_run=True)

    def label(self, roll: str, member: Member | None = None) -> str:
        """A new label at each call, numbered within the turn."""
        key = "/".join([roll, self.player, *([label_part(member.name)] if member else [])])
        self.band.rolls[key] = self.band.rolls.get(key, 0) + 1
        return f"{key}/{self.band.rolls[key]}"

    def roll(self, name: str, dice: int = 1, member: Member | None = None) -> int:
        return self.dice.total(self.label(name, member), dice)

    def faces(self, name: str, dice: int, member: Member | None = None) -> list[int]:
        return list(self.dice.faces(self.label(name, member), dice))

    def amount(self, text: str, name: str, member: Member | None = None) -> tuple[int, list[int]]:
        """Rolls an amount such as 2D6x5, and returns it with its dice."""
        faces = self.faces(name, dice, member) if (dice := dice_in(text)) else []
        return amount_from(text, faces), faces

    def pick(self, among: Sequence[Picked]) -> Picked:
        # A choice of one takes no label.
        return among[0] if len(among) == 1 else self.dice.pick(self.label("random-model"), among)

    def ask(
        self,
        kind: str,
        question: Note,
        answers: Sequence[Named | str],
        default: str,
        member: Member | None = None,
        number: int = 0,
        **details: Any,
    ) -> None:
        """An answer given as text is one of WORDS. A question that is put again keeps its `number`."""
        band = self.band
        band.last_choice += not number
        band.choices.append(
            Choice(
                number=number or band.last_choice,
                kind=kind,
                question=question,
                answers=[_as_answer(answer) for answer in answers],
                default=default,
                member=member.key if member else 0,
                details=details,
            )
        )


def _as_answer(answer: Named | str) -> Named:
    if isinstance(answer, str):
        return WORDS[answer]
    return Named(id=answer.id, name=answer.name, italian=answer.italian, polish=answer.polish)


def member_answer(member: Member) -> Named:
    return Named(id=str(member.key), name=member.name)
