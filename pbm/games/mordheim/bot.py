"""Rosters, battle reports and shopping for bots."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from random import Random

from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.games.mordheim import shopping
from pbm.games.mordheim.book import Book
from pbm.games.mordheim.choices import worded_order
from pbm.games.mordheim.desk import Desk
from pbm.games.mordheim.drafts import faults_of, read_draft
from pbm.games.mordheim.goods import SHARDS, Lot
from pbm.games.mordheim.limits import would_serve
from pbm.games.mordheim.names import SKILLS as KNOWN_SKILLS
from pbm.games.mordheim.names import WORDS, joined, plain
from pbm.games.mordheim.roster import Roster
from pbm.games.mordheim.tables import Hireling
from pbm.games.mordheim.terms import Terms

_HEROES = "Aldo Berta Corrado Dagmar Egon Frida Gunter Hilda Isolde Jorg Klaus Lotte Manfred Nives Otto Rolf".split()  # noqa: SIM905
_HERO_KITS: Sequence[str] = ("sword, helmet", "sword, buckler", "axe, shield", "mace", "sword, light armour", "spear")
_GROUP_KITS: Sequence[str] = ("club", "spear", "axe", "bow", "hammer, shield")
_WARES = ("sword", "helmet", "light-armour", "shield", "lucky-charm", "pistol", "healing-herbs", "rope-and-hook")
_FAVOURITES = ("mighty-blow", "step-aside", "dodge", "resilient", "streetwise", "sprint", "haggle", "strike-to-injure")
SKILLS = tuple(KNOWN_SKILLS[key].label for key in _FAVOURITES)


def sample_roster(
    book: Book, warband_type: str, terms: Terms, budget: int, chance: Random, groups: Sequence[str]
) -> str:
    """A legal roster: it grows by one line at a time, as long as the line adds no fault."""
    units = [unit for unit in book.units[warband_type].values() if "unhired" not in unit.traits]
    names = iter(chance.sample(_HEROES, len(_HEROES)))
    heroes = [unit for unit in units if unit.role != "henchman" for _ in range(unit.most or 1)][:5]
    henchmen = [unit for unit in units if unit.role == "henchman" and unit.cost <= 50]
    wishes = [("HERO", f"{next(names)}, {unit.label['en']}", unit, _HERO_KITS) for unit in heroes]
    for at, name in enumerate(groups if henchmen else ()):
        unit = henchmen[at % len(henchmen)]
        wish = ("GROUP", f"{name}, {chance.randint(2, 3)} {unit.label['en']}", unit, _GROUP_KITS)
        wishes.insert(len(wishes) if at else 1, wish)
    lines: list[Order] = []
    for word, heading, unit, kits in wishes:
        line = Order(word=word, values=(heading if "unarmed" in unit.traits else f"{heading}: {chance.choice(kits)}",))
        faults = faults_of(book, read_draft(book, warband_type, [*lines, line]).roster, terms, budget)
        if all(fault.kind in ("too_few_models", "unit_is_needed") for fault in faults):
            lines.append(line)
    return "".join(f"{line}\n" for line in sorted(lines, key=lambda line: line.word != "HERO"))


def nobody_out() -> Order:
    return worded_order("OUT", WORDS["none"].label)


def sample_report(roster: Roster, chance: Random) -> list[Order]:
    fought = [member for member in roster.members if member.is_fit]
    out = [
        f"{n} {m.name}" if n > 1 else m.name
        for m in fought
        if (n := sum(chance.random() < 0.22 for _ in range(m.count)))
    ]
    kills = [f"{m.name} {chance.randint(1, 2)}" for m in fought if m.role == "hero" and chance.random() < 0.3]
    report = [worded_order("OUT", plain(", ".join(out))) if out else nobody_out()]
    report += [worded_order("KILLS", plain(", ".join(kills)))] if kills else []
    if shards := chance.randint(0, 2):
        report.append(worded_order("LOOT", joined([str(shards), WORDS[SHARDS].label])))
    return report


def wares(desk: Desk) -> Iterator[Order]:
    """A few lines that a market might accept."""
    book, roster = desk.book, desk.roster
    yield worded_order("SELL", Lot(SHARDS, True, min(desk.band.shards, len(book.tables.shard_prices))).worded(book))
    for item in list(dict.fromkeys(piece.item for piece in roster.stash if piece.item in book.items))[:2]:
        yield worded_order("SELL", Lot(item, True).worded(book))
    for group in roster.of_role("group")[:2]:
        yield worded_order("RECRUIT", joined(["1", WORDS["for"].label, group.name]))
    name = next((name for name in _HEROES if not roster.matches(book, name)), "")
    for unit in [unit for unit in book.units[roster.type].values() if unit.role == "hero"][:3]:
        yield worded_order("RECRUIT", joined([f"{name},", unit.label]))
    for at, hero in enumerate(roster.heroes):
        item = _WARES[(at + hero.xp) % len(_WARES)]
        if all(piece.item != item for piece in hero.gear):
            yield worded_order("BUY", Lot(item, True, target=hero.name).worded(book))
    for kind in ("sword", "persona"):
        if hirelings := _for_hire(book, kind, roster.type):
            yield worded_order("HIRE", hirelings[desk.band.gold % len(hirelings)].label)


@lru_cache(maxsize=256)
def _for_hire(book: Book, kind: str, warband_type: str) -> list[Hireling]:
    return [one for one in book.hirelings.values() if one.kind == kind and would_serve(one, warband_type)]


def is_accepted(desk: Desk, orders: Sequence[Order]) -> bool:
    try:
        shopping.rehearse(desk, orders)
    except Refusal:
        return False
    return True


def sample_shopping(desk: Desk, keep: int, chance: Random) -> list[Order]:
    """Sells its shards, then spends on what it likes, short of the gold that it must `keep`."""
    sale, *others = wares(desk)
    basket: list[Order] = []
    desk.reserve += keep
    for line in [sale, *chance.sample(others, min(4, len(others)))]:
        with suppress(Refusal):
            desk = shopping.rehearse(desk, [line])
            basket.append(line)
    return basket
