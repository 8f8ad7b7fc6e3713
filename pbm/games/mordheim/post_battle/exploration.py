"""The exploration roll: how many dice, the changes that a player may make, and what they find."""

from collections import Counter
from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.games.mordheim.post_battle import locations, table_dice
from pbm.games.mordheim.tables.figures import FrozenModel
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import WORDS, Named
from pbm.games.mordheim.tables.schemas import Tables
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.pending import Choice
from pbm.games.mordheim.warband.roster import Member
from pbm.games.mordheim.warband.rules import total


class ExplorationRoll(FrozenModel):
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


def dice_due(context: WarbandContext, heroes: Sequence[Member], won: bool) -> tuple[int, int]:
    """The dice that count, and the spare ones that are rolled with them and then dropped."""
    rulebook, modifiers = context.rulebook, context.modifiers
    seers = sum(any("far-seeing" in rulebook.item(piece.item).tags for piece in hero.gear) for hero in heroes)
    count = (len(heroes) + seers + won + modifiers.extra_dice) // (2 if modifiers.half_dice else 1)
    boons = [boon for key, boon in rulebook.tables.boons.items() if key in context.roster.boons]
    count, spare = count + sum(boon.dice for boon in boons), sum(boon.spare_dice for boon in boons)
    return count, spare + total(rulebook, context.roster, "spare_dice", heroes)


def _roll(context: WarbandContext, count: int, from_table: Sequence[int]) -> tuple[int, ...]:
    """Only the dice that the table did not roll. A player who has more than can be kept may give just those."""
    faces: list[int] = []
    if given := tuple(from_table[:count]):
        with table_dice.entered(context, "exploration", None, [given]):
            faces = context.faces("exploration", len(given))
    missing = 0 if len(given) >= context.rulebook.tables.most_dice else count - len(given)
    if given and (missing or from_table[count:]):
        context.say(note("exploration_adjusted", n=count, given=len(from_table)))
    return (*faces, *(context.faces("exploration", missing) if missing else ()))


def explore(
    context: WarbandContext, heroes: Sequence[Member], won: bool = False, from_table: Sequence[int] = ()
) -> None:
    rulebook, roster, modifiers = context.rulebook, context.roster, context.modifiers
    count, spare = dice_due(context, heroes, won)
    if not count:
        context.say(note("log_explore_no_dice"))
        return
    boons = [rulebook.tables.boons[key] for key in roster.boons if key in rulebook.tables.boons]
    roster.boons = [boon.id for boon in boons if boon.lasts != "exploration"]
    seekers = sum("seeker" in roster.fighter(rulebook, member).traits for member in roster.members if member.is_fit)
    rerolls = sum(boon.rerolls for boon in boons) + total(rulebook, roster, "die_rerolls", heroes)
    rolled = ExplorationRoll(
        faces=_roll(context, count + spare, from_table),
        keep=min(count, rulebook.tables.most_dice),
        changes=modifiers.die_changes + seekers + total(rulebook, roster, "die_changes", heroes),
        rerolls=modifiers.die_rerolls + rerolls,
        heroes=tuple(hero.key for hero in heroes),
        terms=modifiers,
    )
    _offer_changes(context, rolled)


def _answer(word: str, *faces: int) -> Named:
    """A change is written "5→6", and may be typed with anything between the two faces."""
    dice = "→".join(map(str, faces))

    def spelt(names: str) -> str:
        return "|".join([*([dice] if word == "change" else []), *(f"{name} {dice}" for name in names.split("|"))])

    known = WORDS[word]
    key = " ".join([word, *map(str, faces)])
    return Named(id=key, name=spelt(known.name), italian=spelt(known.italian), polish=spelt(known.polish))


def _offer_changes(context: WarbandContext, rolled: ExplorationRoll, number: int = 0) -> None:
    faces, kept = sorted(set(rolled.faces)), rolled.kept
    location = locations.location_at(context, location_found(kept), rolled.terms)
    answers = [_answer("change", f, to) for f in faces for to in (f - 1, f + 1) if rolled.changes and 1 <= to <= 6]
    answers += [_answer("reroll", face) for face in faces if rolled.rerolls]
    answers += [_answer("drop", face) for face in faces if len(rolled.faces) > rolled.keep]
    answers += [WORDS["swap"]] if location and rolled.terms.swaps else []
    if not answers:
        _collect(context, rolled, swapped=False)
        return
    question = note(
        "ask_dice_location" if location else "ask_dice",
        faces=rolled.faces,
        kept=kept,
        shards=_shards(context, rolled),
        location=location and location.label,
    )
    context.ask("dice", question, ["keep", *answers], "keep", number=number, **rolled.model_dump(mode="json"))


def answer_dice(context: WarbandContext, choice: Choice, answer: str) -> None:
    rolled = ExplorationRoll.model_validate(choice.details)
    word, *numbers = answer.split()
    if not numbers:
        _collect(context, rolled, swapped=word == "swap")
        return
    faces = list(rolled.faces)
    at = faces.index(int(numbers[0]))
    if word == "drop":
        del faces[at]
    else:
        faces[at] = context.roll("reroll") if word == "reroll" else int(numbers[1])
    context.say(note("dice_changed", before=rolled.faces, after=faces))
    left = {"changes": rolled.changes - (word == "change"), "rerolls": rolled.rerolls - (word == "reroll")}
    _offer_changes(context, rolled.model_copy(update={"faces": tuple(faces), **left}), choice.number)


def _shards(context: WarbandContext, rolled: ExplorationRoll) -> int:
    extra = rolled.terms.extra_shards + context.rulebook.types[context.roster.type].extra_shards
    return shards_found(context.rulebook.tables, rolled.kept) + extra


def _collect(context: WarbandContext, rolled: ExplorationRoll, swapped: bool) -> None:
    shards = _shards(context, rolled)
    context.band.shards += shards
    context.say(note("log_explored", faces=rolled.kept, shards=shards))
    if key := location_found(rolled.kept):
        heroes = [hero for hero in context.roster.heroes if hero.key in rolled.heroes]
        locations.visit(context, key, heroes, rolled.terms, swapped)
