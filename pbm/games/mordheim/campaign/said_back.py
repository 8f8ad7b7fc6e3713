"""Puts the free text of an order that was read from a sentence into its writer's language."""

import re
from collections.abc import Callable, Iterable

from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.tables.names import WORDS, Label, Named, counted, joined, listed, plain, times, word_in
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.goods import read_goods, read_item_entries
from pbm.games.mordheim.warband.text_orders import roster_of
from pbm.games.mordheim.warband.warband import Warband


def in_language(rulebook: Rulebook, band: Warband | None, given: Order, language: str) -> Order:
    if band is None or given.word not in _WORDINGS or len(given.values) != 1:
        return given
    try:
        text = _WORDINGS[given.word](rulebook, band, given.values[0])[language]
    except Refusal:
        return given
    # A member with no name is called after his unit, as the order writes it.
    is_new = given.word in ("HERO", "GROUP") or (given.word == "RECRUIT" and ":" in given.values[0])
    is_new |= given.word == "CHOOSE" and any(choice.kind == "gift" for choice in band.choices)
    values = (text,) if is_new else given.values
    return given.model_copy(update={"values": values, "worded": ((language, text),)})


def _label(rows: Iterable[Named], english: str) -> Label:
    return next((row.label for row in rows if row.label["en"] == english), plain(english))


def _loot(rulebook: Rulebook, band: Warband, text: str) -> Label:
    return joined([entry.worded(rulebook) for entry in read_goods(rulebook, text)] or [WORDS["none"].label], ", ")


def _gift(rulebook: Rulebook, band: Warband, text: str) -> Label:
    worded = joined([entry.worded(rulebook) for entry in read_item_entries(rulebook, text)], ", ")
    return {key: re.sub(r"\bstash\b", WORDS["stash"].label[key].lower(), line) for key, line in worded.items()}


def _casualties(rulebook: Rulebook, band: Warband, text: str) -> Label:
    def worded(part: str) -> Label:
        is_whole_group = part.startswith("all ") and not roster_of(band).matches(rulebook, part)
        return joined([WORDS["all"].label, part.removeprefix("all ")]) if is_whole_group else plain(part)

    return WORDS["none"].label if word_in(text, ["none"]) else joined([worded(part) for part in listed(text)], ", ")


def _recruits(rulebook: Rulebook, band: Warband, text: str) -> Label:
    if ":" in text:
        return _member(rulebook, band, text)
    word = WORDS["for"].label
    return {language: re.sub(r"(?<=\d )FOR\b", word[language].upper(), text) for language in word}


def _hireling(rulebook: Rulebook, band: Warband, text: str) -> Label:
    return _label(rulebook.hirelings.values(), text)


def _answer(rulebook: Rulebook, band: Warband, text: str) -> Label:
    """The answer comes last, after any member's name. Only a ransom and a recruit's name stand after it."""
    answer, colon, name = text.partition(":")
    if colon:
        return joined([_answer(rulebook, band, answer), name.strip()], ": ")
    if demand := re.fullmatch(r"(\d*) ?ransom (\d+)", text):
        return joined([demand[1], WORDS["ransom"].label, demand[2]])
    answers = (answer.label for choice in band.choices for answer in choice.answers)
    ending = [label for label in answers if f" {text}".endswith(f" {label['en']}")]
    label = max(ending, key=lambda label: len(label["en"]), default=plain(text))
    return joined([text.removesuffix(label["en"]).strip(), label])


def _learnt(rulebook: Rulebook, band: Warband, text: str) -> Label:
    who, _, what = text.rpartition(": ")
    return joined([f"{who}:", _label((*rulebook.skills.values(), *rulebook.spells, WORDS["roll"]), what)])


def _patient(rulebook: Rulebook, band: Warband, text: str) -> Label:
    who, _, what = (part.strip() for part in text.partition(":"))
    return joined([who, _label(rulebook.tables.conditions.values(), what) if what else ""], ": ")


def _member(rulebook: Rulebook, band: Warband, text: str) -> Label:
    heading, _, gear = text.partition(":")
    name, _, unit = heading.rpartition(",")
    count, unit = counted(unit)
    who = joined([name, times(count or 1, _label(rulebook.units.get(band.type, {}).values(), unit))], ", ")
    items = [_label(rulebook.items.values(), item) for item in listed(gear)]
    return joined([who, joined(items, ", ") if items else ""], ": ")


_WORDINGS: dict[str, Callable[[Rulebook, Warband, str], Label]] = {
    "LOOT": _loot,
    "GIVE": _gift,
    "OUT": _casualties,
    "RECRUIT": _recruits,
    "HIRE": _hireling,
    "CHOOSE": _answer,
    "SKILL": _learnt,
    "SPELL": _learnt,
    "PATIENT": _patient,
    "HERO": _member,
    "GROUP": _member,
}
