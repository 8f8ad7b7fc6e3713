"""Reads a roster's lines: "Hans, Captain: sword, helmet; xp 23; WS5; skills Mighty Blow"."""

import re
from collections.abc import Sequence
from contextlib import suppress

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.engine.text import folded_words, tokens
from pbm.games.mordheim.tables.names import STATS, counted, listed, pattern, word_in
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Fighter
from pbm.games.mordheim.warband.goods import GOLD, MOST_PIECES, SHARDS, read_goods, recognise_goods
from pbm.games.mordheim.warband.members import clean_name
from pbm.games.mordheim.warband.roster import DAGGER, Gear, Member, Role, new_member, role_of
from pbm.games.mordheim.warband.text_orders import TextSpec
from pbm.games.mordheim.warband.warband import Warband

_LONGEST_BARE_HEADING = 3
_NUMBERS = ("xp", "count", "misses", "resting", "owed_skills")
_TEXTS = ("skills", "spells", "injuries", "notes")
_STAT = re.compile(rf"({pattern(*STATS)})[\s:=]*([0-9]?[dD][36](?:\+[0-9])?(?![0-9])|[0-9]{{1,2}}|-)")
_LONGEST_TEXT = 120


def read_heading(rulebook: Rulebook, warband_type: str, text: str, hired: bool = False) -> tuple[str, Fighter, int]:
    """The name, unit and number in "The Lads, 3 Warrior", "Hans (Captain)", "Hans Captain" or "3 Warriors"."""
    text = " ".join(text.split()).strip(" .")
    if split := re.fullmatch(r"(.*),([^,]+)", text) or re.fullmatch(
        r"(.*?)(?:\(|\s[-–]\s)([^()]*[^\W\d][^()]*)\)?", text
    ):
        readings = [(split[1], split[2])]
    else:
        readings = [(text[: token.start], text[token.start :]) for token in tokens(text)]
    own, others = rulebook.unit_index(warband_type), rulebook.hireling_index
    for name, unit in readings:
        models, typed = counted(unit)
        first, second = (others, own) if hired else (own, others)
        found: Sequence[Fighter] = first.find(typed) or (
            first.find(typed, partly=True) if not second.find(typed) or not hired else []
        )
        found = found or second.find(typed, partly=True)
        if len(found) > 1:
            raise Refusal(note("which_of", typed=typed, choices=[one.label for one in found]), kind="ambiguous")
        if found:
            if models is None:
                models, name = counted(name) if role_of(found[0]) == "group" else (None, name)
            if not 0 < (1 if models is None else models) <= MOST_PIECES:
                raise Refusal(note("count_out_of_range", most=MOST_PIECES), kind="unreadable")
            unnamed = re.sub(rf"^{pattern('small')}[ ']", "", typed.strip())
            unnamed = unnamed[:1].upper() + unnamed[1:]
            return clean_name(name if folded_words(name) else unnamed), found[0], models or 1
    typed = readings[0][1].strip() if readings else text
    if hired and (near := others.nearest(typed)):
        raise Refusal(note("which_of", typed=typed, choices=[one.label for one in near]), kind="unreadable")
    units = [unit.label for unit in rulebook.units[warband_type].values()]
    raise Refusal(note("no_such_unit", typed=typed, type=warband_type, units=units), kind="unreadable")


def read_member(rulebook: Rulebook, warband_type: str, word: str, text: str) -> Member:
    """A henchman's unit after HERO is one who was promoted."""
    cut = min((at for mark in ":;" if (at := text.find(mark)) >= 0), default=len(text))
    name, fighter, models = read_heading(rulebook, warband_type, text[:cut], hired=word == "HIRELING")
    role: Role = "hero" if word == "HERO" and role_of(fighter) == "group" else role_of(fighter)
    if models > 1 and role != "group":
        raise Refusal(note("one_hero_to_a_line", unit=fighter.label), kind="unreadable")
    member = new_member(fighter, name, role, models)
    free_dagger = list(member.gear)
    given = apply_details(rulebook, member, text[cut + 1 :])
    if free_dagger and free_dagger[0] not in member.gear:
        member.gear = [*member.gear, *free_dagger]
    if not given & set(STATS):
        for key in member.injuries:
            if (condition := rulebook.tables.conditions.get(key)) and condition.stat:
                member.shift(condition.stat, -1)
    for stat, listed_value in zip(STATS, fighter.profile, strict=True):
        if isinstance(listed_value, int):
            member.advances += [stat] * (member.stat(stat) - listed_value)
    return member


def apply_details(rulebook: Rulebook, member: Member, text: str) -> set[str]:
    """Sets what the clauses say, and returns the fields that they named. A clause with no heading lists gear."""
    given: set[str] = set()
    gear: list[str] = []
    for clause in filter(folded_words, (part.strip(" .") for part in " ".join(text.split()).split(";"))):
        field, rest = _heading(clause)
        if field in _TEXTS:
            texts = [] if word_in(rest, ["none"]) else [part.replace("|", " ")[:_LONGEST_TEXT] for part in listed(rest)]
            setattr(member, field, [_condition(rulebook, one) for one in texts] if field == "injuries" else texts)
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
    for entry in read_goods(rulebook, text):
        if entry.item in (GOLD, SHARDS):
            raise Refusal(note("treasure_goes_in_stash"), kind="unreadable")
        gear += [Gear(item=entry.item, paid=rulebook.items[entry.item].cost if entry.known else entry.price)] * (
            entry.count or 1
        )
    if (first := next((at for at, piece in enumerate(gear) if piece.item == DAGGER), None)) is not None:
        gear[first] = Gear(item=DAGGER, paid=0)
    return gear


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
