"""What INFO and ROSTER say in every Mordheim campaign, from the rulebook's tables."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from pbm.engine.copy_on_write import attribute_values
from pbm.engine.notes import Note, note
from pbm.engine.protocol import Names, PlayerId, View, Viewer
from pbm.games.mordheim.campaign.state import Campaign
from pbm.games.mordheim.market import prices
from pbm.games.mordheim.market.price_list import Customer, fee_of, price_of, recruit_entry, upkeep_of
from pbm.games.mordheim.roster_io.profiles import profile_line
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import STATS, WORDS, Label, Named, joined, times
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Fighter, Hireling, Injury, InjuryEffect, Item, Unit
from pbm.games.mordheim.warband.equipment import listed_items
from pbm.games.mordheim.warband.roster import Gear, gear_labels

RULES = ("rating", "rarity", "shards", "upkeep", "veterans")
EXPLAINED_WORDS = ("AGREE", "DONE", "UNCHANGED")


def names(state: Campaign, viewer: Viewer) -> Names:
    """A name that units of two lists share means the asker's own, or else a rival's, so those come last."""
    rulebook, played = state.rulebook, attribute_values(state.players, "type")
    types = sorted(rulebook.units, key=lambda key: (key == played.get(viewer or ""), key in played.values()))
    units = {f"{key}/{unit.id}": unit for key in types for unit in rulebook.units[key].values()}
    tables = rulebook.tables
    return {
        **domain_of("item", rulebook.items.items()),
        **domain_of("hired", rulebook.hirelings.items()),
        **domain_of("unit", units.items()),
        **domain_of("skill", rulebook.skills.items()),
        **domain_of("spell", ((spell.id, spell) for spell in rulebook.spells)),
        **domain_of("injury", tables.injuries.items()),
        **domain_of("warband_rule", ((key, rule) for key, rule in tables.rules.items() if rule.rule)),
        **type_names(rulebook),
    }


@lru_cache(maxsize=8)
@lru_cache(maxsize=8)
def type_names(rulebook: Rulebook) -> Names:
    """Every warband type, with the names of the club's own."""
    own = domain_of("type", ((key, kind) for key, kind in rulebook.types.items() if kind.name))
    return {**own, "type": {key: kind.spellings for key, kind in rulebook.types.items()}}


def domain_of(domain: str, rows: Iterable[tuple[str, Named]]) -> Names:
    named = dict(rows)
    printed = {f"{domain}.{code}": {key: [row.label[code]] for key, row in named.items()} for code in ("it", "pl")}
    return {domain: {key: row.spellings for key, row in named.items()}, **printed}


def about(customer: Customer, domain: str, key: str) -> list[Note]:
    rulebook = customer.rulebook
    match domain:
        case "item":
            return list(_item(customer, rulebook.items[key]))
        case "hired":
            return list(_hireling(customer, rulebook.hirelings[key]))
        case "unit":
            warband_type, _, unit = key.partition("/")
            return list(_unit(customer, rulebook.units[warband_type][unit]))
        case "skill":
            return [_skill(rulebook, key), note("info_see_rulebook")]
        case "spell":
            return [*_spell(rulebook, key), note("info_see_rulebook")]
        case "injury":
            return list(_injury(rulebook, rulebook.tables.injuries[key]))
        case "warband_rule":
            return [note("info_named", name=rulebook.tables.rules[key].label, what=rulebook.tables.rules[key].rule)]
        case "type":
            return list(_warband_type(rulebook, key))
        case "rule" if key in RULES:
            figures = rulebook.tables.model_dump(include={"rating", "large_rating", "gold_per_veteran_xp"})
            return [note(f"rule_{key}", **figures)]
        case "word" if key in EXPLAINED_WORDS:
            return [note(f"about_{key.lower()}")]
    return []


def public_roster(player: PlayerId, page: View | None) -> list[Note]:
    """`page` is the player's view on the web site, so that one list of keys says what is public."""
    if not page:
        return []
    kind = note("type_name", type=page["type"]) if page["type"] else ""
    who = [part for part in (player, page["name"], kind) if part]
    lines = [note("info_warband", who=who, rating=page["rating"], points=page["points"])]
    lines += [note("info_holds", places=page["held"])] if page["held"] else []
    if not page["roster"]:
        return [*lines, note("info_on_paper")]
    return [*lines, *map(_member, page["roster"]["members"])]


def profile_of(values: Sequence[object]) -> Label:
    return joined([joined([WORDS[stat].label, str(value)]) for stat, value in zip(STATS, values, strict=True)], ", ")


def _member(member: View) -> Note:
    parts: list[Label | Note] = [profile_of([stat["value"] for stat in member["profile"]])]
    parts += [joined([WORDS["xp"].label, str(member["xp"])])] if member["gains_xp"] else []
    parts += [
        note("info_named", name=one["title"], what=joined([entry["label"] for entry in one["entries"]], ", "))
        for one in member["lists"]
        if one["entries"]
    ]
    parts += [member["absence"]] if member["absence"] else []
    sentences = [note("info_sentence", what=part) for part in parts]
    return note("info_member", name=member["name"], unit=times(member["count"], member["unit"]), parts=sentences)


def _item(customer: Customer, item: Item) -> Iterator[Note]:
    listed = Customer(customer.rulebook)
    if "unsold" in item.tags:
        yield note("info_item_unsold", item=item.label)
    else:
        kind = "info_item_rare" if item.rarity else "info_item_common"
        yield note(kind, item=item.label, price=price_of(listed, item), rarity=item.rarity)
    if profile := profile_line(item):
        yield note("info_at_table", profile=profile)
    if item.rule:
        yield note("as_written", text=item.rule)
    if item.only and (kinds := _kinds(customer.rulebook, item.only)):
        yield note("info_only_for", kinds=kinds)
    if not customer.type or "unsold" in item.tags:
        return
    if not item.suits(customer.rulebook.tags_of(customer.type)):
        yield note("info_item_barred")
        return
    rarity = customer.rarity_of(item)
    if (price_of(customer, item), rarity) != (price_of(listed, item), item.rarity):
        yield note("info_your_rare" if rarity else "info_your_price", price=price_of(customer, item), rarity=rarity)
    if item.is_arms and not customer.may_use(item):
        yield note("info_item_unlisted")


def _kinds(rulebook: Rulebook, tags: Sequence[str]) -> list[list[str]]:
    return [["type" if tag in rulebook.types else "kin", tag] for tag in tags]


def _hireling(customer: Customer, hireling: Hireling) -> Iterator[Note]:
    fee = fee_of(Customer(customer.rulebook), hireling)
    yield note("info_hireling", name=hireling.label, fee=fee, upkeep=upkeep_of(hireling), rating=hireling.rating)
    yield from _fighter(customer.rulebook, hireling)
    if hireling.gear:
        yield note("info_comes_with", items=_labels(customer.rulebook, hireling.gear))
    if hireling.weapon_choice:
        yield note("info_weapon_choice", items=_labels(customer.rulebook, hireling.weapon_choice))
    if hireling.has_unlisted_gear:
        yield note("info_more_gear")
    if hireling.kind == "persona":
        yield note("info_persona")
    if not customer.type:
        return
    if why := customer.cannot_take(hireling):
        yield why
    else:
        yield note("info_your_fee", fee=fee_of(customer, hireling))


def _labels(rulebook: Rulebook, items: Sequence[str]) -> list[Label]:
    return gear_labels(rulebook, [Gear(item=key) for key in items])


def _unit(customer: Customer, unit: Unit) -> Iterator[Note]:
    kind = "info_henchman" if unit.role == "henchman" else "info_hero"
    yield note(kind, name=unit.label, type=unit.type, cost=unit.cost)
    yield from _fighter(customer.rulebook, unit)
    if unit.most is not None:
        yield note("info_at_most", most=unit.most)
    if keys := listed_items(customer.rulebook, unit.equipment, unit.role != "henchman"):
        items = map(customer.rulebook.item, keys)
        yield note("info_equipment", items=[item.label for item in items if not item.counts_as_any(unit.never_uses)])
    if unit.type == customer.type and (price := prices.recruit_price(unit, customer.terms)) != unit.cost:
        yield note("info_your_price", price=note("some_gold", amount=price))


def _fighter(rulebook: Rulebook, fighter: Fighter) -> Iterator[Note]:
    yield note("info_sentence", what=profile_of(fighter.profile))
    known = rulebook.tables.special_rules
    if rules := [known[key].label if key in known else key for key in fighter.special_rules]:
        yield note("info_special_rules", rules=rules)


def _skill(rulebook: Rulebook, key: str) -> Note:
    skill = rulebook.skills[key]
    if common := [one for one in skill.lists if one in rulebook.tables.common_skills]:
        return note("info_skill", name=skill.label, lists=[["skill_list", one] for one in common])
    types = [one for one, units in rulebook.units.items() if any({*u.skills} & {*skill.lists} for u in units.values())]
    return note("info_skill_special" if types else "info_skill_any", name=skill.label, types=types)


def _spell(rulebook: Rulebook, key: str) -> Iterator[Note]:
    fighters = [*(unit for units in rulebook.units.values() for unit in units.values()), *rulebook.hirelings.values()]
    for spell in (spell for spell in rulebook.spells if spell.id == key):
        yield note("info_spell" if spell.difficulty else "info_spell_sure", name=spell.label, needs=spell.difficulty)
        if casters := {one.id: one.label for one in fighters if spell.lore in one.lores}:
            yield note("info_casters", casters=list(casters.values()))


def _injury(rulebook: Rulebook, injury: Injury) -> Iterator[Note]:
    yield note("info_injury", name=injury.label, rolls=injury.on)
    for field in ("dies", "more", "robbed", "captured", "pits", "xp"):
        if value := getattr(injury, field):
            yield note(f"info_injury_{field}", value=value, purse=rulebook.tables.pit_purse)
    yield from _injury_effect(rulebook, injury)
    left = [1, 2, 3, 4, 5, 6]
    for effect in injury.then:
        yield on_rolls(effect.on or left, list(_injury_effect(rulebook, effect)))
        left = [roll for roll in left if roll not in effect.on]


def _injury_effect(rulebook: Rulebook, effect: InjuryEffect) -> Iterator[Note]:
    if effect.lasting:
        condition = rulebook.tables.conditions[effect.lasting]
        what = joined(["-1", WORDS[condition.stat].label]) if condition.stat else condition.label
        yield note("info_injury_lasting", what=what)
    if effect.misses:
        yield note("info_injury_misses", value=effect.misses)


def on_rolls(rolls: Sequence[int], effects: Sequence[Note]) -> Note:
    """One row of a table of dice."""
    is_run = len(rolls) > 1 and list(rolls) == list(range(rolls[0], rolls[-1] + 1))
    shown = f"{rolls[0]}-{rolls[-1]}" if is_run else ", ".join(map(str, rolls))
    return note("info_on_rolls", rolls=shown, effects=effects)


def _warband_type(rulebook: Rulebook, key: str) -> Iterator[Note]:
    kind = rulebook.types[key]
    yield note(f"info_type_{kind.alignment}", type=key, most=kind.most_models)
    units = [unit for unit in rulebook.units[key].values() if "unhired" not in unit.traits]
    for phrase, are_henchmen in (("prices_heroes", False), ("prices_henchmen", True)):
        if chosen := [unit for unit in units if (unit.role == "henchman") == are_henchmen]:
            yield note(phrase, entries=[recruit_entry(unit, Modifiers()) for unit in chosen])
