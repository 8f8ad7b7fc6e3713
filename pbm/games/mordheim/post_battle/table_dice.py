"""Dice that the players rolled at the table: how a report gives them, and how the sequence comes to use them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pydantic import BaseModel

from pbm.engine.dice import PhysicalRoll, label_part
from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.post_battle.injuries import rolls_as_hero
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.roster import Member, Roster
from pbm.games.mordheim.warband.text_orders import TextSpec, roster_of
from pbm.games.mordheim.warband.warband import Warband

Throw = tuple[int, ...]
_MOST_NUMBERS = 30
_NUMBERS = r"[0-9]{1,2}(?:(?:[\s,;+/-]|\b(?:and|e|i)\b)+[0-9]{1,2})*"
_NAME_AND_NUMBERS = re.compile(rf"\W*(.*?[^\W\d].*?)[\s:=]+({_NUMBERS})\s*(?:[,;.]|$)")


class Throws(BaseModel):
    """One member's rolls on a table, and the single dice that their results called for."""

    rolls: list[Throw] = []
    follow_ups: list[Throw] = []

    @property
    def written(self) -> list[str]:
        return ["-".join(map(str, throw)) for throw in (*self.rolls, *self.follow_ups)]


class TableDice(BaseModel):
    """Injuries and advances go by members' keys."""

    injuries: dict[int, Throws] = {}
    advances: dict[int, Throws] = {}
    exploration: list[int] = []


def _by_member(rulebook: Rulebook, roster: Roster, given: Order) -> list[tuple[Member, list[int]]]:
    """Reads "Hans 22, The Lads 1 4". A name that ends in a number is tried whole first."""
    found, rest = [], " ".join(given.values[-1].split())
    while rest.strip(" .,;"):
        part = _NAME_AND_NUMBERS.match(rest) if len(re.findall(r"\d+", rest)) <= _MOST_NUMBERS else None
        if not part:
            raise Refusal(note(f"usage_{given.word.lower()}"), given.line, kind="unreadable")
        name, numbers = part[1], [int(number) for number in re.findall(r"\d+", part[2])]
        if numbers[1:] and any(one.name.casefold() == f"{name} {numbers[0]}".casefold() for one in roster.members):
            name = f"{name} {numbers.pop(0)}"
        found.append((roster.named(rulebook, name), numbers))
        rest = rest[part.end() :]
    return found


def _recognise_rolls(rulebook: Rulebook, band: Warband | None, given: Order) -> Order | None:
    return given if _by_member(rulebook, roster_of(band), given) else None


def _recognise_exploration(rulebook: Rulebook, band: Warband | None, given: Order) -> Order | None:
    """One number may be the section that a move explores."""
    faces = re.findall(r"\d+", given.values[-1])
    is_dice = re.fullmatch(rf"{_NUMBERS}\W*", given.values[-1]) and len(faces) > 1
    return given.model_copy(update={"values": (" ".join(faces),)}) if is_dice else None


DICE_SPECS = (
    TextSpec("INJURY", ["text"], "battle", repeatable=True, recognise=_recognise_rolls),
    TextSpec("ADVANCE", ["text"], "battle", repeatable=True, recognise=_recognise_rolls),
    TextSpec("EXPLORATION", ["text"], "battle", recognise=_recognise_exploration),
)
DICE_WORDS = {spec.word for spec in DICE_SPECS}


def amend(context: WarbandContext, dice: TableDice, fallen: dict[int, int], orders: Sequence[Order]) -> None:
    """`fallen` counts the models of each member that roll for an injury. A word replaces what it said before."""
    dice.injuries = {key: throws for key, throws in dice.injuries.items() if fallen.get(key)}
    words = {one.word for one in orders}
    dice.injuries = {} if "INJURY" in words else dice.injuries
    dice.advances = {} if "ADVANCE" in words else dice.advances
    for given in orders:
        try:
            if given.word == "EXPLORATION":
                dice.exploration = _exploration_dice(given.values[-1])
                continue
            for member, numbers in _by_member(context.rulebook, context.roster, given):
                if given.word == "ADVANCE":
                    _add_advance(dice.advances.setdefault(member.key, Throws()), numbers)
                else:
                    throws = dice.injuries.setdefault(member.key, Throws())
                    _add_injury(context, member, throws, numbers, fallen.get(member.key, 0))
        except Refusal as refusal:
            refusal.line = given.line
            raise


def _dice(faces: Sequence[int]) -> Throw:
    if not all(1 <= face <= 6 for face in faces):
        raise Refusal(note("no_such_face"))
    return tuple(faces)


def _exploration_dice(text: str) -> list[int]:
    digits = re.findall("[0-9]", text)
    if not 0 < len(digits) <= _MOST_NUMBERS or re.search(r"[^\W\d]{4}", text):
        raise Refusal(note("usage_exploration"), kind="unreadable")
    return list(_dice([int(digit) for digit in digits]))


def _add_injury(context: WarbandContext, member: Member, throws: Throws, numbers: list[int], fallen: int) -> None:
    if not fallen:
        raise Refusal(note("injury_not_out", name=member.name))
    if not rolls_as_hero(context, member):
        throws.rolls += [_dice([int(digit)]) for number in numbers for digit in str(number)]
        if len(throws.rolls) > fallen:
            raise Refusal(note("injury_dice_too_many", name=member.name, n=fallen))
        return
    if len(numbers) > 1 and max(numbers[:2]) < 10 and not throws.rolls:
        numbers = [numbers[0] * 10 + numbers[1], *numbers[2:]]
    throws.rolls += [_dice(divmod(number, 10)) for number in numbers if number >= 10]
    throws.follow_ups += [_dice([number]) for number in numbers if number < 10]
    first = throws.rolls[0][0] * 10 + throws.rolls[0][1] if throws.rolls else 0
    calls_for_more = any(first in injury.on and injury.more for injury in context.rulebook.tables.injuries.values())
    if not first or (throws.rolls[1:] and not calls_for_more):
        raise Refusal(note("injury_needs_d66", name=member.name))


def _add_advance(throws: Throws, numbers: list[int]) -> None:
    """Only the total of the two dice counts, so a total stands for its two halves."""
    if len(numbers) == 1 or numbers[0] > 6:
        numbers = [numbers[0] // 2, (numbers[0] + 1) // 2, *numbers[1:]]
    if len(numbers) > 3 or not all(1 <= face <= 6 for face in numbers):
        raise Refusal(note("usage_advance"), kind="unreadable")
    throws.rolls.append(tuple(numbers[:2]))
    throws.follow_ups += [(face,) for face in numbers[2:]]


def describe(roster: Roster, dice: TableDice) -> list[Note]:
    said = []
    for kind, rolled in (("report_injuries", dice.injuries), ("report_advances", dice.advances)):
        if rolls := [f"{one.name} {' '.join(rolled[one.key].written)}" for one in roster.members if one.key in rolled]:
            said.append(note(kind, rolls=rolls))
    return said + ([note("report_exploration", faces=dice.exploration)] if dice.exploration else [])


@contextmanager
def entered(context: WarbandContext, roll: str, member: Member | None, throws: Sequence[Throw]) -> Iterator[None]:
    """Within it, these throws are the next physical rolls of that name. The player hears of any that go unused."""
    key = "/".join([roll, context.player, *([label_part(member.name)] if member else [])])
    own, dice = [PhysicalRoll(key, throw) for throw in throws], context.dice
    dice.physical[:0] = own
    yield
    unused = [waiting for waiting in dice.physical if any(waiting is one for one in own)]
    dice.physical = [waiting for waiting in dice.physical if not any(waiting is one for one in own)]
    if unused:
        faces = [face for one in unused for face in one.faces]
        context.say(note("table_dice_unused", name=member.name if member else context.player, faces=faces))
