"""Rosters, battle reports and shopping for bots."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.campaign.legal_orders import HERO_NAMES, nobody_out, sample_purchases
from pbm.games.mordheim.orders import choices, shopping
from pbm.games.mordheim.roster_io.proposal import faults_of, parse_roster
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import WORDS, joined, plain, worded_order
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Unit
from pbm.games.mordheim.warband import equipment
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.goods import SHARDS
from pbm.games.mordheim.warband.roster import DAGGER, Roster, new_member, role_of

_DEAREST_PIECE = 20


def sample_roster(
    rulebook: Rulebook, warband_type: str, modifiers: Modifiers, budget: int, chance: Random, groups: Sequence[str]
) -> str:
    """A legal roster: it grows by one line at a time, as long as the line adds no fault."""
    units = [unit for unit in rulebook.units[warband_type].values() if "unhired" not in unit.traits]
    names = iter(chance.sample(HERO_NAMES, len(HERO_NAMES)))
    heroes = [unit for unit in units if unit.role != "henchman" for _ in range(unit.most or 1)][:5]
    henchmen = [unit for unit in units if unit.role == "henchman" and unit.cost <= 50]
    wishes = [("HERO", f"{next(names)}, {unit.label['en']}", unit) for unit in heroes]
    for at, name in enumerate(groups if henchmen else ()):
        unit = henchmen[at % len(henchmen)]
        wish = ("GROUP", f"{name}, {chance.randint(2, 3)} {unit.label['en']}", unit)
        wishes.insert(len(wishes) if at else 1, wish)
    lines: list[Order] = []
    roster = Roster(type=warband_type)
    for word, heading, unit in wishes:
        gear = ", ".join(rulebook.items[key].label["en"] for key in _sample_gear(rulebook, unit, modifiers, chance))
        line = Order(word=word, values=(f"{heading}: {gear}" if gear else heading,))
        roster.add(*parse_roster(rulebook, warband_type, [line]).roster.members)
        if all(fault.lacks == "minimum" for fault in faults_of(rulebook, roster, modifiers, budget)):
            lines.append(line)
        else:
            roster.members.pop()
    return "".join(f"{line}\n" for line in sorted(lines, key=lambda line: line.word != "HERO"))


def _sample_gear(rulebook: Rulebook, unit: Unit, modifiers: Modifiers, chance: Random) -> list[str]:
    """A kit, or else a cheap weapon and perhaps some armour; and whatever the unit must have."""
    roster, member = Roster(type=unit.type), new_member(unit, "", role_of(unit))
    listed = equipment.list_of(rulebook, roster, member)
    if listed and listed.kits:
        return list(chance.choice(listed.kits).items)
    items = [rulebook.items[key] for key in equipment.listed_items(rulebook, unit.equipment) if key != DAGGER]
    items = [i for i in items if i.cost <= _DEAREST_PIECE and not equipment.why_not(rulebook, roster, member, i)]
    needed = equipment.lacks(rulebook, roster, member, bool(modifiers.models_per_shooter))
    wishes = [[item for item in items if "melee" in item.tags], needed]
    wishes += [[item for item in items if "armour" in item.tags]] * (chance.random() < 0.5)
    return [chance.choice(among).id for among in wishes if among]


def sample_skills(context: WarbandContext, chance: Random) -> list[Order]:
    """One for each member who is owed any."""
    return [chance.choice(lines) for lines in choices.legal_skills(context) if lines]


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
