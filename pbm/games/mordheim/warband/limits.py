"""What a roster may hold. Each fault comes with how far over it is, so that a change can be told from what was."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.tables.figures import WARBAND_TYPES
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import STATS, WORDS
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Hireling
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.roster import DAGGER, Member, Roster

_BLUNDERBUSS = "blunderbuss"


class Excess(NamedTuple):
    """A limit that `is_ratio` rises with the number of other models."""

    key: str
    by: int
    what: Note
    is_ratio: bool = False


def breaches(book: Rulebook, roster: Roster, terms: Modifiers, members: Sequence[Member] | None = None) -> list[Excess]:
    """Of the roster as a whole, and of each of its `members`, or else of them all."""
    found = [*_numbers(book, roster), *_hirelings(book, roster, terms), *_shooters(book, roster, terms)]
    for member in roster.members if members is None else members:
        found += _of_member(book, roster, member, terms)
    return found


@contextmanager
def within_limits(desk: WarbandContext, gaining: Member | None = None) -> Iterator[None]:
    """Refuses a change that breaks a limit, or makes a breach worse. Losses and exceptions leave some standing.

    The change may add members, and give gear or models to the one who is `gaining`.
    """
    book, roster, terms = desk.book, desk.roster, desk.terms
    watched, first_new = [gaining] if gaining else [], len(roster.members)
    before = {excess.key: excess.by for excess in breaches(book, roster, terms, watched)}
    yield
    for excess in breaches(book, roster, terms, watched + roster.members[first_new:]):
        if excess.by > before.get(excess.key, 0):
            raise Refusal(excess.what)


def has_room(desk: WarbandContext, newcomer: Member) -> bool:
    try:
        with within_limits(desk):
            desk.roster.members.append(newcomer)
    except Refusal:
        return False
    finally:
        desk.roster.members.pop()
    return True


def would_serve(hireling: Hireling, warband_type: str) -> bool:
    kind = WARBAND_TYPES[warband_type]
    if {hireling.id, *hireling.traits} & set(kind.shuns):
        return False
    if kind.hires is None:
        return hireling.suits(warband_type)
    asks_for_them = hireling.kind == "persona" and bool(hireling.only) and hireling.suits(warband_type)
    return hireling.id in kind.hires or asks_for_them


def own_models(roster: Roster) -> int:
    return sum(member.count for member in roster.members if member.role != "hireling")


def _numbers(book: Rulebook, roster: Roster) -> Iterator[Excess]:
    most, counts = WARBAND_TYPES[roster.type].most_models, defaultdict[str, int](int)
    for member in roster.members:
        if member.hired:
            most += "cook" in book.hirelings[member.unit].traits
            counts[book.hirelings[member.unit].replaces] += 1
        else:
            counts[member.unit] += member.count
    if (models := own_models(roster)) > most:
        yield Excess("models", models - most, note("too_many_models", n=models, most=most))
    if (over := len(roster.heroes) - book.tables.most_heroes) > 0:
        yield Excess("heroes", over, note("too_many_heroes", most=book.tables.most_heroes))
    units = book.units[roster.type]
    for key, unit in units.items():
        if (n := counts[key]) and unit.most is not None and n > unit.most:
            yield Excess(key, n - unit.most, note("too_many_of_unit", unit=unit.label, n=n, most=unit.most))
        escorts = [units[other] for other in unit.escorts if other in units] if n and unit.escorts else []
        if escorts and (over := n - unit.per_escort * sum(counts[escort.id] for escort in escorts)) > 0:
            what = note("unit_needs_escort", unit=unit.label, most=unit.per_escort, escorts=[e.label for e in escorts])
            yield Excess(f"{key}/escort", over, what, is_ratio=True)


def _hirelings(book: Rulebook, roster: Roster, terms: Modifiers) -> Iterator[Excess]:
    hired = [member.unit for member in roster.members if member.hired]
    for key in dict.fromkeys(hired):
        hireling = book.hirelings[key]
        if hired.count(key) > 1:
            yield Excess(f"hired/{key}", hired.count(key) - 1, note("hireling_twice", hireling=hireling.label))
        if not (key in terms.priests if hireling.kind == "priest" else would_serve(hireling, roster.type)):
            yield Excess(f"serves/{key}", 1, note("will_not_serve", hireling=hireling.label, type=roster.type))
        if hireling.rival in hired:
            rival = book.hirelings[hireling.rival].label
            yield Excess(f"rival/{key}", 1, note("hirelings_are_rivals", hireling=hireling.label, rival=rival))


@lru_cache(maxsize=32)
def _missile_weapons(book: Rulebook, but: tuple[str, ...]) -> set[str]:
    return {key for key, item in book.items.items() if "missile" in item.tags and not item.is_any(but)}


def _shooters(book: Rulebook, roster: Roster, terms: Modifiers) -> Iterator[Excess]:
    weapons, shooters, blunderbusses = _missile_weapons(book, terms.not_shooting), 0, 0
    for member in roster.members:
        arms = {piece.item for piece in member.gear} & weapons
        if arms - {_BLUNDERBUSS} or "shooter" in roster.fighter(book, member).traits:
            shooters += member.count
        elif arms:
            blunderbusses += member.count
    shooters += max(0, blunderbusses - terms.free_blunderbusses)
    models = roster.models
    most = models // terms.models_per_shooter if terms.models_per_shooter else models
    if shooters > most:
        yield Excess(
            "shooters", shooters - most, note("too_many_shooters", n=shooters, models=models, most=most), is_ratio=True
        )


def _of_member(book: Rulebook, roster: Roster, member: Member, terms: Modifiers) -> Iterator[Excess]:
    traits, name, key = roster.fighter(book, member).traits, member.name, member.key
    items = [book.item(piece.item) for piece in member.gear]
    carried = [tag for item in items for tag in item.tags]
    if "melee" in carried and any(item.id == DAGGER for item in items):
        carried.remove("melee")
    largest = book.tables.largest_group
    if member.count > largest:
        yield Excess(f"{key}/size", member.count - largest, note("group_too_large", name=name, most=largest))
    for tag, most in book.tables.carries.items():
        if (n := carried.count(tag)) > most:
            yield Excess(f"{key}/{tag}", n - most, note("carries_too_many", name=name, n=n, most=most, what=tag))
    if terms.most_bulky and carried.count("bulky") > terms.most_bulky and "large" not in traits:
        for tag in ("melee", "missile"):
            bulky = [item.label for item in items if "bulky" in item.tags and tag in item.tags]
            if len(bulky) > terms.most_bulky:
                what = note("too_bulky", name=name, items=bulky)
                yield Excess(f"{key}/bulky/{tag}", len(bulky) - terms.most_bulky, what)
    if "unarmed" in traits and items:
        yield Excess(f"{key}/unarmed", len(items), note("carries_nothing", name=name))
    for item in {item.id: item for item in items if not item.suits(roster.type)}.values():
        yield Excess(f"{key}/{item.id}", 1, note("item_not_for_type", item=item.label, type=roster.type))
    for stat, listed in zip(STATS, roster.fighter(book, member).profile, strict=True):
        # No limit is below what the list itself gives.
        if (value := member.profile[stat]) == listed:
            continue
        if isinstance(value, int) and (limit := roster.limit(book, member, stat)) is not None and value > limit:
            what = note("over_maximum", name=name, stat=WORDS[stat].label, most=limit)
            yield Excess(f"{key}/{stat}", value - limit, what)
