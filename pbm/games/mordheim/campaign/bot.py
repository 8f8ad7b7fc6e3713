"""Rosters, battle reports and shopping for bots."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.campaign.legal_orders import HERO_NAMES, nobody_out, sample_purchases
from pbm.games.mordheim.orders import shopping
from pbm.games.mordheim.roster_io.proposal import faults_of, parse_roster
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import SKILLS as KNOWN_SKILLS
from pbm.games.mordheim.tables.names import WORDS, joined, plain, worded_order
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.goods import SHARDS
from pbm.games.mordheim.warband.roster import Roster

_HERO_KITS: Sequence[str] = ("sword, helmet", "sword, buckler", "axe, shield", "mace", "sword, light armour", "spear")
_GROUP_KITS: Sequence[str] = ("club", "spear", "axe", "bow", "hammer, shield")
_FAVOURITES = ("mighty-blow", "step-aside", "dodge", "resilient", "streetwise", "sprint", "haggle", "strike-to-injure")
SKILLS = tuple(KNOWN_SKILLS[key].label for key in _FAVOURITES)


def sample_roster(
    rulebook: Rulebook, warband_type: str, modifiers: Modifiers, budget: int, chance: Random, groups: Sequence[str]
) -> str:
    """A legal roster: it grows by one line at a time, as long as the line adds no fault."""
    units = [unit for unit in rulebook.units[warband_type].values() if "unhired" not in unit.traits]
    names = iter(chance.sample(HERO_NAMES, len(HERO_NAMES)))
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
        faults = faults_of(rulebook, parse_roster(rulebook, warband_type, [*lines, line]).roster, modifiers, budget)
        if all(fault.lacks == "minimum" for fault in faults):
            lines.append(line)
    return "".join(f"{line}\n" for line in sorted(lines, key=lambda line: line.word != "HERO"))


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


def sample_shopping(context: WarbandContext, keep: int, chance: Random) -> list[Order]:
    """Sells its shards, then spends on what it likes, short of the gold that it must `keep`."""
    sale, *others = sample_purchases(context)
    basket: list[Order] = []
    context.reserve += keep
    for line in [sale, *chance.sample(others, min(4, len(others)))]:
        with suppress(Refusal):
            context = shopping.dry_run(context, [line])
            basket.append(line)
    return basket
