"""Reads a roster's lines: "Hans, Captain: sword, helmet; xp 23; WS5; skills Mighty Blow"."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.engine.text import folded_words, tokens
from pbm.games.mordheim.tables.names import STATS, Index, Label, counted, listed, pattern, stems, word_in
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Fighter, Hireling, Unit
from pbm.games.mordheim.warband.goods import GOLD, MOST_PIECES, SHARDS, read_goods, recognise_goods
from pbm.games.mordheim.warband.lengths import LONGEST_TEXT
from pbm.games.mordheim.warband.members import clean_name, without_separators
from pbm.games.mordheim.warband.roster import (
    DAGGER,
    UNLISTED,
    Gear,
    Member,
    Role,
    Roster,
    new_member,
    role_of,
    unlisted_unit,
)
from pbm.games.mordheim.warband.text_orders import TextSpec
from pbm.games.mordheim.warband.warband import Warband

DETAILS = ("gear", "skills", "spells", "injuries", "notes", "misses", "owed_skills")
_LONGEST_BARE_HEADING = 3
_NUMBERS = ("xp", "count", "misses", "resting", "owed_skills")
_TEXTS = ("skills", "spells", "injuries", "notes")
_STAT = re.compile(rf"({pattern(*STATS)})[\s:=]*([0-9]?[dD][36](?:\+[0-9])?(?![0-9])|[0-9]{{1,2}}|-)")
_MOST_LOST_TO_INJURIES = 3
_MOST_OF_A_KIND = 2
_FREE = re.compile(r"(?:1st |first )?free|gratis|gratuit[oa]|darmow[ya]|za darmo", re.IGNORECASE)


class UnknownUnit(Refusal):
    """A heading names no unit, or more than one."""


def find_fighters(rulebook: Rulebook, warband_type: str, typed: str, hired: bool = False) -> Sequence[Fighter]:
    """Whom the words could mean: one of the warband's own units first, unless he is `hired`."""
    own = rulebook.unit_index(warband_type) if warband_type else Index[Unit](())
    first, second = (rulebook.hireling_index, own) if hired else (own, rulebook.hireling_index)
    found: Sequence[Fighter] = first.find(typed)
    if not found and not (hired and second.find(typed)):
        found = first.find(typed, partly=True)
    if found := found or second.find(typed, partly=True):
        return found
    # Players put the race or the warband first: "Dwarf Runesmith Journeyman", "Skaven Giant Rat", "Ork leader".
    kin, _, rest = typed.strip().partition(" ")
    units = rulebook.units.get(warband_type, {}).values()
    leaders = [unit for unit in units if unit.role == "leader"] if word_in(rest, ["leader"]) else []
    word = set(stems(kin.lower().replace("ork", "orc")))
    for matches in (leaders, first.find(rest, partly=True), second.find(rest, partly=True)):
        if found := [one for one in matches if word & set(stems(f"{one.race} {getattr(one, 'type', '')} mercenary"))]:
            return found
    return []


def _nearest(rulebook: Rulebook, warband_type: str, typed: str, hired: bool) -> list[Label]:
    index = rulebook.hireling_index if hired else rulebook.unit_index(warband_type)
    last_word = "".join(typed.split()[-1:])
    return [one.label for one in index.nearest(typed) or index.find(last_word, partly=True)[:3]]


def _readings(text: str) -> list[tuple[str, str]]:
    """The ways to split a heading into a name and a unit."""
    text = " ".join(text.split()).strip(" .")
    if split := re.fullmatch(r"(.*),([^,]+)", text) or re.fullmatch(
        r"(.*?)(?:\(|\s[-–]\s)([^()]*[^\W\d][^()]*)\)?", text
    ):
        return [(split[1], split[2])]
    return [(text[: token.start], text[token.start :]) for token in tokens(text)] or [("", text)]


def _models(models: int | None) -> int:
    if not 0 < (1 if models is None else models) <= MOST_PIECES:
        raise Refusal(note("count_out_of_range", most=MOST_PIECES), kind="unreadable")
    return models or 1


def read_heading(rulebook: Rulebook, warband_type: str, text: str, hired: bool = False) -> tuple[str, Fighter, int]:
    """The name, unit and number in "The Lads, 3 Warrior", "Hans (Captain)", "Hans Captain" or "3 Warriors"."""
    readings = _readings(text)
    for name, unit in readings:
        models, typed = counted(unit)
        found = find_fighters(rulebook, warband_type, typed, hired)
        if len(found) > 1:
            raise UnknownUnit(note("which_of", typed=typed, choices=[one.label for one in found]), kind="ambiguous")
        if found:
            if models is None:
                models, name = counted(name) if role_of(found[0]) == "group" else (None, name)
            unnamed = re.sub(rf"^{pattern('small')}[ ']", "", typed.strip())
            unnamed = unnamed[:1].upper() + unnamed[1:]
            return clean_name(name if folded_words(name) else unnamed), found[0], _models(models)
    typed = counted(readings[0][1])[1]
    near = _nearest(rulebook, warband_type, typed, hired)
    if hired and near:
        raise UnknownUnit(note("which_of", typed=typed, choices=near), kind="unreadable")
    units = [unit.label for unit in rulebook.units[warband_type].values()]
    why = note("no_such_unit", typed=typed, type=warband_type, units=units)
    raise UnknownUnit(
        note("sentences", sentences=[why, note("nearest_unit", near=near)]) if near else why, kind="unreadable"
    )


def read_member(rulebook: Rulebook, warband_type: str, word: str, text: str) -> Member:
    """A henchman's unit after HERO is one who was promoted. An unknown unit is taken if its profile is given."""
    cut = min((at for mark in ":;" if (at := text.find(mark)) >= 0), default=len(text))
    heading, details = text[:cut], text[cut + 1 :]
    try:
        name, fighter, models = read_heading(rulebook, warband_type, heading, hired=word == "HIRELING")
    except UnknownUnit:
        if written := _unlisted_member(rulebook, word, heading, details):
            return written
        raise
    written = _unlisted_member(rulebook, word, heading, details) if isinstance(fighter, Hireling) else None
    if written and _is_somebody_else(written, fighter):
        return written
    role: Role = "hero" if word == "HERO" and role_of(fighter) == "group" else role_of(fighter)
    if models > 1 and role != "group":
        raise Refusal(note("one_hero_to_a_line", unit=fighter.label), kind="unreadable")
    member = new_member(fighter, name, role, models)
    free_dagger = list(member.gear)
    given = apply_details(rulebook, member, details)
    if free_dagger and free_dagger[0] not in member.gear:
        member.gear = [*member.gear, *free_dagger]
    if not given & set(STATS):
        for key in member.injuries:
            if (condition := rulebook.tables.conditions.get(key)) and condition.stat:
                member.shift(condition.stat, -1)
    _sort_notes(rulebook, member, fighter)
    for stat, listed_value in zip(STATS, fighter.profile, strict=True):
        mutated = member.mutated_by(rulebook, stat)
        # A figure that is written has the mutations in it.
        if mutated and stat not in given:
            member.shift(stat, mutated)
        if isinstance(listed_value, int):
            member.advances += (stat,) * (member.stat(stat) - listed_value - mutated)
    return member


def _unlisted_member(rulebook: Rulebook, word: str, heading: str, details: str) -> Member | None:
    name, unit = _readings(heading)[0]
    models, typed = counted(unit)
    roles: dict[str, Role] = {"HERO": "hero", "HIRELING": "hireling"}
    role = roles.get(word, "group")
    if not folded_words(typed) or (role != "group" and _models(models) > 1):
        return None
    name = clean_name(name if folded_words(name) else typed)
    member = Member(name=name, role=role, unit=clean_name(typed), count=_models(models), profile={})
    if not apply_details(rulebook, member, details) >= set(STATS):
        return None
    _sort_notes(rulebook, member, unlisted_unit("", member))
    return member


def _is_somebody_else(written: Member, fighter: Fighter) -> bool:
    """A "Troll" is only part of a Troll Slayer's name, and falls further short of his profile than injuries explain."""
    profile = zip(STATS, fighter.profile, strict=True)
    short = sum(max(0, value - written.stat(stat)) for stat, value in profile if isinstance(value, int))
    return short > _MOST_LOST_TO_INJURIES and not Index([fighter]).find(written.unit)


def unlisted_faults(rulebook: Rulebook, roster: Roster) -> list[Note]:
    """One for each member whose unit is in no list, for the GM to allow."""
    faults = []
    for member in roster.members:
        if roster.fighter(rulebook, member).race == UNLISTED:
            near = _nearest(rulebook, roster.type, member.unit, member.role == "hireling")
            said = [note("unit_unlisted", name=member.name, typed=member.unit)]
            faults.append(note("sentences", sentences=[*said, *([note("nearest_unit", near=near)] if near else [])]))
    return faults


def _sort_notes(rulebook: Rulebook, member: Member, fighter: Fighter) -> None:
    """Files list skills, spells, mutations and injuries together, as rules.

    Only one who has gained experience has skills or injuries: a Troll's Stupidity is his nature.
    """
    has_fought = member.role != "group" and (member.xp > fighter.xp or role_of(fighter) == "group")
    inborn = Index(rule for key, rule in rulebook.tables.special_rules.items() if key in fighter.special_rules)
    notes, member.notes = member.notes, ()
    for text in notes:
        bracketed = re.search(r"[(\[](.*)[)\]]", text)
        names = [name for part in listed(bracketed[1] if bracketed else text) for name in _times_learnt(part)]
        skills = [one for one in rulebook.skill_index.find(text) if one.id in fighter.skills or not one.is_a_hirelings]
        if inborn.exactly(text):
            continue
        if mutations := [item for item in rulebook.item_index.exactly(text) if item.is_mutation]:
            member.gear = [*member.gear, *_gear(rulebook, mutations[0].label["en"])]
        elif has_fought and len(skills) == 1:
            member.skills += (skills[0].label["en"],)
        elif has_fought and len(conditions := rulebook.condition_index.find(text)) == 1:
            member.injuries += (conditions[0].id,)
        elif member.role != "group" and names and all(map(rulebook.spell_index.exactly, names)):
            member.spells += tuple(names)
        else:
            member.notes += (text,)


def _times_learnt(spell: str) -> list[str]:
    """One that is "[-1]" to cast was learnt twice."""
    easier = re.search(r"[(\[]\s*[-−]([1-5])\s*[)\]]", spell)
    return [re.sub(r"\s*[(\[].*", "", spell)] * (1 + int(easier[1]) if easier else 1)


def member_line(word: str, row: Mapping[str, str]) -> str:
    """The order line for a member that a file gives as cells."""
    clauses = [row.get("gear", "").replace(";", ",")]
    clauses += [f"xp {row['xp']}"] if row.get("xp") else []
    clauses += [" ".join(f"{stat}{row[stat]}" for stat in STATS if row.get(stat))]
    headings = {"owed_skills": "skills to name"}
    clauses += [f"{headings.get(key, key)} {row[key].replace(';', ',')}" for key in DETAILS[1:] if row.get(key)]
    unit = f"{row.get('count', '')} {without_separators(row['unit'])}".strip()
    return f"{word} {without_separators(row['name'])}, {unit}: {'; '.join(filter(None, clauses))}"


def apply_details(rulebook: Rulebook, member: Member, text: str) -> set[str]:
    """Sets what the clauses say, and returns the fields that they named. A clause with no heading lists gear."""
    given: set[str] = set()
    gear: list[str] = []
    for clause in filter(folded_words, (part.strip(" .") for part in " ".join(text.split()).split(";"))):
        field, rest = _heading(clause)
        if field in _TEXTS:
            texts = [] if word_in(rest, ["none"]) else [part.replace("|", " ")[:LONGEST_TEXT] for part in listed(rest)]
            setattr(member, field, tuple(_condition(rulebook, one) if field == "injuries" else one for one in texts))
            given.add(field)
            continue
        for part in listed(rest if field == "gear" else clause):
            if fields := _apply_figure(member, part):
                given.update(fields)
            else:
                gear.append(part)
    if gear:
        member.gear = _gear(rulebook, ", ".join(gear))
        given.add("gear")
    return given


def _heading(clause: str) -> tuple[str, str]:
    for end in reversed([token.end for token in tokens(clause)][:3]):
        if field := word_in(clause[:end], ("owed_skills", *_TEXTS, "gear")):
            return field, clause[end:].lstrip(" :=")
    return "", clause


def _apply_figure(member: Member, text: str) -> Sequence[str]:
    if word_in(text, ["leader"]):
        member.leader = member.role == "hero"
        return ["leader"]
    number = re.fullmatch(r"(\D+?)[\s:=]*([+-]?[0-9]{1,3})|([0-9]{1,3})\s*(\D+)", text)
    if number and (field := word_in(number[1] or number[4], _NUMBERS)):
        typed = number[2] or number[3]
        setattr(member, field, max(0, int(typed) + (getattr(member, field) if typed[0] in "+-" else 0)))
        return [field]
    values = text.split()
    if len(values) == len(STATS) and all(value.isdecimal() and len(value) < 3 for value in values):
        stats = list(zip(STATS, values, strict=True))
    else:
        stats = [(word_in(name, STATS), value) for name, value in _STAT.findall(text)]
        stats = [] if folded_words(_STAT.sub("", text)) else stats
    member.profile |= {stat: int(value) if value.isdecimal() else value.upper() for stat, value in stats}
    return [stat for stat, _ in stats]


def _condition(rulebook: Rulebook, text: str) -> str:
    found = rulebook.condition_index.find(text)
    return found[0].id if len(found) == 1 else text


def _gear(rulebook: Rulebook, text: str) -> list[Gear]:
    """At list prices, with no dice. The first dagger is the free one."""
    gear = []
    for entry in read_goods(rulebook, ", ".join(_without_remark(rulebook, part) for part in listed(text))):
        if entry.item in (GOLD, SHARDS):
            raise Refusal(note("treasure_goes_in_stash"), kind="unreadable")
        gear += [Gear(item=entry.item, paid=rulebook.items[entry.item].cost if entry.known else entry.price)] * (
            entry.count or 1
        )
    if (first := next((at for at, piece in enumerate(gear) if piece.item == DAGGER), None)) is not None:
        gear[first] = Gear(item=DAGGER, paid=0)
    return gear


def _without_remark(rulebook: Rulebook, text: str) -> str:
    """In brackets may be that it is free, its list price, or what it is made of. Any other remark stays."""
    found = re.fullmatch(r"(.+?)\s*\((.+)\)", text)
    if not found or rulebook.item_index.exactly(text) or len(items := rulebook.item_index.find(found[1])) != 1:
        return text
    if _FREE.fullmatch(found[2]) or (found[2] == str(items[0].cost) and items[0].cost > _MOST_OF_A_KIND):
        return found[1]
    orders = (f"{found[2]} {found[1]}", f"{found[1]} {found[2]}")
    return next((name for name in orders if rulebook.item_index.exactly(name)), text)


def _recognise_member(rulebook: Rulebook, band: Warband | None, given: Order) -> Order | None:
    """The unit may be of any list, as the warband's type may come in the same mail."""
    heading, colon, _ = given.values[-1].partition(":")
    if colon:
        return given
    if len(heading.split()) > _LONGEST_BARE_HEADING and not re.search(r"[,(\d]| - ", heading):
        return None
    for warband_type in rulebook.units:
        with suppress(Refusal):
            read_heading(rulebook, warband_type, heading)
            return given
    return None


ROSTER_SPECS = (
    TextSpec("HERO", ["text"], "roster", repeatable=True, any_turn=True, recognise=_recognise_member),
    TextSpec("GROUP", ["text"], "roster", repeatable=True, any_turn=True, recognise=_recognise_member),
    TextSpec("HIRELING", ["text"], "roster", repeatable=True, any_turn=True, recognise=_recognise_member),
    TextSpec("STASH", ["text"], "roster", repeatable=True, any_turn=True, recognise=recognise_goods),
)
