"""The exploration roll: how many dice, the changes that a player may make, and what they find."""

from collections import Counter
from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.games.mordheim.post_battle import locations
from pbm.games.mordheim.tables.figures import WARBAND_TYPES, Figures
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import WORDS, Named
from pbm.games.mordheim.tables.schemas import Tables
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.pending import Choice
from pbm.games.mordheim.warband.roster import Member


class Throw(Figures):
    """Dice on the table, what may still be done to them, and the keys of the heroes who explore."""

    faces: tuple[int, ...]
    keep: int
    changes: int
    rerolls: int
    heroes: tuple[int, ...]
    terms: Modifiers

    @property
    def kept(self) -> list[int]:
        """Unless the player says otherwise, the lowest dice are dropped."""
        faces = list(self.faces)
        while len(faces) > self.keep:
            faces.remove(min(faces))
        return faces


def shards_found(tables: Tables, faces: Sequence[int]) -> int:
    return sum(sum(faces) >= lowest for lowest in tables.shards_from)


def location_found(faces: Sequence[int]) -> str:
    """The largest set of like faces, the higher on a tie, written out as "44"; "" where all differ."""
    count, face = max(((count, face) for face, count in Counter(faces).items()), default=(0, 0))
    return str(face) * count if count > 1 else ""


def explore(desk: WarbandContext, heroes: Sequence[Member], won: bool = False) -> None:
    book, roster, terms = desk.book, desk.roster, desk.terms
    seers = sum(any("far-seeing" in book.item(piece.item).tags for piece in hero.gear) for hero in heroes)
    count = (len(heroes) + seers + won + terms.extra_dice) // (2 if terms.half_dice else 1)
    if not count:
        desk.say(note("log_explore_no_dice"))
        return
    boons = [book.tables.boons[key] for key in roster.boons if key in book.tables.boons]
    roster.boons = [boon.id for boon in boons if boon.lasts != "exploration"]
    seekers = sum("seeker" in roster.fighter(book, member).traits for member in roster.members if member.is_fit)
    throw = Throw(
        faces=tuple(desk.faces("exploration", count + sum(boon.spare_dice for boon in boons))),
        keep=min(count, book.tables.most_dice),
        changes=terms.die_changes + seekers,
        rerolls=terms.die_rerolls + sum(boon.rerolls for boon in boons),
        heroes=tuple(hero.key for hero in heroes),
        terms=terms,
    )
    _offer_changes(desk, throw)


def _answer(word: str, *faces: int) -> Named:
    """A change is written "5→6", and may be typed with anything between the two faces."""
    dice = "→".join(map(str, faces))

    def spelt(names: str) -> str:
        return "|".join([*([dice] if word == "change" else []), *(f"{name} {dice}" for name in names.split("|"))])

    known = WORDS[word]
    key = " ".join([word, *map(str, faces)])
    return Named(id=key, name=spelt(known.name), italian=spelt(known.italian), polish=spelt(known.polish))


def _offer_changes(desk: WarbandContext, throw: Throw, number: int = 0) -> None:
    faces, kept = sorted(set(throw.faces)), throw.kept
    location = desk.book.tables.locations.get(location_found(kept))
    answers = [_answer("change", f, to) for f in faces for to in (f - 1, f + 1) if throw.changes and 1 <= to <= 6]
    answers += [_answer("reroll", face) for face in faces if throw.rerolls]
    answers += [_answer("drop", face) for face in faces if len(throw.faces) > throw.keep]
    answers += [WORDS["swap"]] if location and throw.terms.swaps else []
    if not answers:
        _collect(desk, throw, swapped=False)
        return
    question = note(
        "ask_dice_location" if location else "ask_dice",
        faces=throw.faces,
        kept=kept,
        shards=_shards(desk, throw),
        location=location and location.label,
    )
    desk.ask("dice", question, ["keep", *answers], "keep", number=number, **throw.model_dump(mode="json"))


def settle_dice(desk: WarbandContext, choice: Choice, answer: str) -> None:
    throw = Throw.model_validate(choice.details)
    word, *numbers = answer.split()
    if not numbers:
        _collect(desk, throw, swapped=word == "swap")
        return
    faces = list(throw.faces)
    at = faces.index(int(numbers[0]))
    if word == "drop":
        del faces[at]
    else:
        faces[at] = desk.roll("reroll") if word == "reroll" else int(numbers[1])
    desk.say(note("dice_changed", before=throw.faces, after=faces))
    left = {"changes": throw.changes - (word == "change"), "rerolls": throw.rerolls - (word == "reroll")}
    _offer_changes(desk, throw.model_copy(update={"faces": tuple(faces), **left}), choice.number)


def _shards(desk: WarbandContext, throw: Throw) -> int:
    extra = throw.terms.extra_shards + WARBAND_TYPES[desk.roster.type].extra_shards
    return shards_found(desk.book.tables, throw.kept) + extra


def _collect(desk: WarbandContext, throw: Throw, swapped: bool) -> None:
    shards = _shards(desk, throw)
    desk.band.shards += shards
    desk.say(note("log_explored", faces=throw.kept, shards=shards))
    if key := location_found(throw.kept):
        heroes = [hero for hero in desk.roster.heroes if hero.key in throw.heroes]
        locations.visit(desk, key, heroes, throw.terms, swapped)
