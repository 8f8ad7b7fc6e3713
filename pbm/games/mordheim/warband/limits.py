"""What a roster may hold. Each fault comes with how far over it is, so that a change can be told from what was."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import STATS, WORDS
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Hireling, Item, Rule, Unit
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.equipment import lacks, why_not
from pbm.games.mordheim.warband.roster import DAGGER, Gear, Member, Roster
from pbm.games.mordheim.warband.rules import band_rules, member_rules

_BLUNDERBUSS = "blunderbuss"


class Breach(NamedTuple):
    """A limit that `is_ratio` rises with the number of other models."""

    key: str
    by: int
    what: Note
    is_ratio: bool = False


def breaches(
    rulebook: Rulebook, roster: Roster, modifiers: Modifiers, members: Sequence[Member] | None = None
) -> list[Breach]:
    """Of the roster as a whole, and of each of its `members`, or else of them all."""
    found = [
        *_numbers(rulebook, roster),
        *_hirelings(rulebook, roster, modifiers),
        *_shooters(rulebook, roster, modifiers),
    ]
    for member in roster.members if members is None else members:
        found += _of_member(rulebook, roster, member, modifiers)
    return found


def all_breaches(
    rulebook: Rulebook, roster: Roster, modifiers: Modifiers, members: Sequence[Member], founding: bool = False
) -> list[Breach]:
    """With those of the equipment lists and the warband's own rules.

    These judge only what is new, so a roster that was accepted without them is not shown as faulty.
    """
    found = [*breaches(rulebook, roster, modifiers, members), *_numbers_by_rule(rulebook, roster)]
    for member in members:
        found += _gear_by_rule(rulebook, roster, member, founding)
    return found


@contextmanager
def within_limits(context: WarbandContext, gaining: Member | None = None) -> Iterator[None]:
    """Refuses a change that breaks a limit, or makes a breach worse. Losses and exceptions leave some standing.

    The change may add members, and give gear or models to the one who is `gaining`.
    """
    rulebook, roster, modifiers = context.rulebook, context.roster, context.modifiers
    watched, first_new = [gaining] if gaining else [], len(roster.members)
    before = {breach.key: breach.by for breach in all_breaches(rulebook, roster, modifiers, watched)}
    yield
    for breach in all_breaches(rulebook, roster, modifiers, watched + roster.members[first_new:]):
        if breach.by > before.get(breach.key, 0):
            raise Refusal(breach.what)


def add_gear(context: WarbandContext, member: Member, pieces: Sequence[Gear]) -> None:
    """As `within_limits` would allow it. It is quicker, as new gear seldom breaks any limit."""
    rulebook, roster, modifiers = context.rulebook, context.roster, context.modifiers
    carried = member.gear
    member.gear = [*carried, *pieces]
    checks = (
        _shooters(rulebook, roster, modifiers),
        _of_member(rulebook, roster, member, modifiers),
        _gear_by_rule(rulebook, roster, member, founding=False),
    )
    if any(chain(*checks)):
        member.gear = carried
        with within_limits(context, member):
            member.gear += pieces


def has_room(context: WarbandContext, newcomer: Member) -> bool:
    try:
        with within_limits(context):
            context.roster.members.append(newcomer)
    except Refusal:
        return False
    finally:
        context.roster.members.pop()
    return True


def missing_gear(context: WarbandContext, recruit: Member) -> list[Item]:
    return lacks(context.rulebook, context.roster, recruit, bool(context.modifiers.models_per_shooter))


def would_serve(rulebook: Rulebook, hireling: Hireling, warband_type: str) -> bool:
    kind = rulebook.types[warband_type]
    if {hireling.id, *hireling.traits} & set(kind.shuns):
        return False
    if kind.hires is None:
        return hireling.suits(rulebook.tags_of(warband_type))
    asks_for_them = (
        hireling.kind == "persona" and bool(hireling.only) and hireling.suits(rulebook.tags_of(warband_type))
    )
    return hireling.id in kind.hires or asks_for_them


def serves(rulebook: Rulebook, roster: Roster, hireling: Hireling) -> bool:
    """A leader's skill may open another warband's hirelings."""
    return would_serve(rulebook, hireling, roster.type) or any(
        would_serve(rulebook, hireling, rule.hires_as) for rule in band_rules(rulebook, roster, "hires_as")
    )


def own_models(roster: Roster) -> int:
    return sum(member.count for member in roster.members if member.role != "hireling")


def size(rulebook: Rulebook, roster: Roster) -> int:
    """Its own models, where a mob counts as one."""
    mobs = [_models_of(roster, rule.units) for rule in band_rules(rulebook, roster, "count_as_one")]
    return own_models(roster) - sum(models - 1 for models in mobs if models)


def most_models(rulebook: Rulebook, roster: Roster) -> int:
    cooks = sum("cook" in rulebook.hirelings[member.unit].traits for member in roster.members if member.hired)
    more = sum(rule.more_models for rule in band_rules(rulebook, roster, "more_models"))
    return rulebook.types[roster.type].most_models + cooks + more


def _models_of(roster: Roster, units: Sequence[str]) -> int:
    return sum(member.count for member in roster.members if member.unit in units and not member.hired)


def _numbers(rulebook: Rulebook, roster: Roster) -> Iterator[Breach]:
    counts: dict[str, int] = defaultdict(int)
    for member in roster.members:
        counts[rulebook.hirelings[member.unit].replaces if member.hired else member.unit] += member.count
    if (models := size(rulebook, roster)) > (most := most_models(rulebook, roster)):
        yield Breach("models", models - most, note("too_many_models", n=models, most=most))
    if (over := len(roster.heroes) - rulebook.tables.most_heroes) > 0:
        yield Breach("heroes", over, note("too_many_heroes", most=rulebook.tables.most_heroes))
    for key, unit in rulebook.units[roster.type].items():
        if (n := counts.get(key, 0)) and unit.most is not None and n > unit.most:
            yield Breach(key, n - unit.most, note("too_many_of_unit", unit=unit.label, n=n, most=unit.most))
        if n and unit.escorts:
            yield from _unescorted(rulebook, roster, key, unit)


def _unescorted(rulebook: Rulebook, roster: Roster, key: str, limit: Unit | Rule) -> Iterator[Breach]:
    units = rulebook.units[roster.type]
    escorts = [units[other].label for other in limit.escorts if other in units]
    if escorts and (over := _models_of(roster, [key]) - limit.per_escort * _models_of(roster, limit.escorts)) > 0:
        what = note("unit_needs_escort", unit=units[key].label, most=limit.per_escort, escorts=escorts)
        yield Breach(f"{key}/escort", over, what, is_ratio=True)


def _numbers_by_rule(rulebook: Rulebook, roster: Roster) -> Iterator[Breach]:
    units = rulebook.units[roster.type]
    for rule in band_rules(rulebook, roster, "escorts"):
        for key in (key for key in rule.units if key in units):
            yield from _unescorted(rulebook, roster, key, rule)
    for rule in band_rules(rulebook, roster, "places"):
        if (over := _models_of(roster, rule.units) - rule.places) > 0:
            sharing = [units[key].label for key in rule.units if key in units]
            yield Breach(f"places/{rule.id}", over, note("units_share_places", units=sharing, most=rule.places))


def _gear_by_rule(rulebook: Rulebook, roster: Roster, member: Member, founding: bool) -> Iterator[Breach]:
    items = [rulebook.item(piece.item) for piece in member.gear]
    for item in {item.id: item for item in items}.values():
        if (item.is_mutation or item.suits(rulebook.tags_of(roster.type))) and (
            why := why_not(rulebook, roster, member, item, founding)
        ):
            yield Breach(f"{member.key}/uses/{item.id}", sum(other is item for other in items), why)
    for rule in member_rules(rulebook, roster, member, "carries"):
        yield from _overloaded(member, [tag for item in items for tag in item.tags], rule.carries, rule.id)


def _overloaded(member: Member, carried: list[str], limits: dict[str, int], by: str = "") -> Iterator[Breach]:
    for tag, most in limits.items():
        if (n := carried.count(tag)) > most:
            what = note("carries_too_many", name=member.name, n=n, most=most, what=tag)
            yield Breach(f"{member.key}/{by}/{tag}", n - most, what)


def _hirelings(rulebook: Rulebook, roster: Roster, modifiers: Modifiers) -> Iterator[Breach]:
    hired = [member.unit for member in roster.members if member.hired]
    for key in dict.fromkeys(hired):
        hireling = rulebook.hirelings[key]
        if hired.count(key) > 1:
            yield Breach(f"hired/{key}", hired.count(key) - 1, note("hireling_twice", hireling=hireling.label))
        if not (key in modifiers.priests if hireling.kind == "priest" else serves(rulebook, roster, hireling)):
            yield Breach(f"serves/{key}", 1, note("will_not_serve", hireling=hireling.label, type=roster.type))
        if hireling.rival in hired:
            rival = rulebook.hirelings[hireling.rival].label
            yield Breach(f"rival/{key}", 1, note("hirelings_are_rivals", hireling=hireling.label, rival=rival))


@lru_cache(maxsize=32)
def _missile_weapons(rulebook: Rulebook, but: tuple[str, ...]) -> set[str]:
    return {key for key, item in rulebook.items.items() if "missile" in item.tags and not item.is_any(but)}


def _shooters(rulebook: Rulebook, roster: Roster, modifiers: Modifiers) -> Iterator[Breach]:
    weapons, shooters, blunderbusses = _missile_weapons(rulebook, modifiers.not_shooting), 0, 0
    for member in roster.members:
        arms = {piece.item for piece in member.gear} & weapons
        if arms - {_BLUNDERBUSS} or "shooter" in roster.fighter(rulebook, member).traits:
            shooters += member.count
        elif arms:
            blunderbusses += member.count
    shooters += max(0, blunderbusses - modifiers.free_blunderbusses)
    models = roster.models
    most = models // modifiers.models_per_shooter if modifiers.models_per_shooter else models
    if shooters > most:
        yield Breach(
            "shooters", shooters - most, note("too_many_shooters", n=shooters, models=models, most=most), is_ratio=True
        )


def _of_member(rulebook: Rulebook, roster: Roster, member: Member, modifiers: Modifiers) -> Iterator[Breach]:
    fighter, tags = roster.fighter(rulebook, member), rulebook.tags_of(roster.type)
    traits, name, key = fighter.traits, member.name, member.key
    items = [] if "fixed-gear" in traits else [rulebook.item(piece.item) for piece in member.gear]
    carried = [tag for item in items for tag in item.tags]
    if "melee" in carried and any(item.id == DAGGER for item in items):
        carried.remove("melee")
    largest = rulebook.tables.largest_group
    if member.count > largest:
        yield Breach(f"{key}/size", member.count - largest, note("group_too_large", name=name, most=largest))
    yield from _overloaded(member, carried, rulebook.tables.carries)
    if modifiers.most_bulky and carried.count("bulky") > modifiers.most_bulky and "large" not in traits:
        for tag in ("melee", "missile"):
            bulky = [item.label for item in items if "bulky" in item.tags and tag in item.tags]
            if len(bulky) > modifiers.most_bulky:
                what = note("too_bulky", name=name, items=bulky)
                yield Breach(f"{key}/bulky/{tag}", len(bulky) - modifiers.most_bulky, what)
    if "unarmed" in traits and (loose := sum(not item.is_mutation for item in items)):
        yield Breach(f"{key}/unarmed", loose, note("carries_nothing", name=name))
    for item in {item.id: item for item in items if not (item.suits(tags) or item.is_mutation)}.values():
        yield Breach(f"{key}/{item.id}", 1, note("item_not_for_type", item=item.label, type=roster.type))
    profile = member.profile
    for stat, listed in zip(STATS, fighter.profile, strict=True):
        # No limit is below what the list itself gives.
        if (value := profile[stat]) == listed:
            continue
        if isinstance(value, int) and (limit := roster.limit(rulebook, member, stat)) is not None and value > limit:
            what = note("over_maximum", name=name, stat=WORDS[stat].label, most=limit)
            yield Breach(f"{key}/{stat}", value - limit, what)
