"""What the tables call things in Italian and Polish, and that a player's typing finds it."""

import pytest

from pbm.engine.text import folded_words
from pbm.games.mordheim.roster_io.roster_lines import read_heading, read_member
from pbm.games.mordheim.tables.rulebook import rulebook_for
from pbm.games.mordheim.tables.schemas import Item
from pbm.games.mordheim.warband.goods import read_item_entries
from pbm.games.mordheim.warband.learning import skill_name, spell_name

BOOK = rulebook_for({})
UNITS = [unit for units in BOOK.units.values() for unit in units.values()]


def typings(entry):
    """Each spelling as it is, and with no capitals or diacritics."""
    return [text for spelling in entry.spellings for text in (spelling, " ".join(folded_words(spelling)))]


def test_all_but_gear_and_proper_names_is_translated():
    tables = BOOK.tables
    kinds = (tables.injuries, tables.conditions, tables.boons, tables.locations, BOOK.skills, tables.special_rules)
    hirelings = [one for one in BOOK.hirelings.values() if one.kind != "persona"]
    entries = [*UNITS, *BOOK.spells, *hirelings, *(entry for kind in kinds for entry in kind.values())]
    assert [entry.name for entry in entries if not (entry.italian and entry.polish)] == []


def test_every_fighter_injury_and_skill_is_found_by_each_of_its_names():
    for unit in UNITS:
        assert all(read_heading(BOOK, unit.type, f"Hans, {text}")[1] == unit for text in typings(unit)), unit.name
    for one in BOOK.hirelings.values():
        assert all(BOOK.hireling_index.find(text) == [one] for text in typings(one)), one.name
    for one in BOOK.tables.conditions.values():
        assert all(BOOK.condition_index.find(text) == [one] for text in typings(one)), one.name
    for skill in BOOK.skills.values():
        assert all(skill_name(BOOK, text) == skill.label for text in typings(skill)), skill.name
    for spell in BOOK.spells:
        assert all(spell_name(BOOK, text) == spell.label for text in typings(spell)), spell.name


@pytest.mark.parametrize(("language", "to"), [("it", "per"), ("pl", "dla")])
def test_every_item_is_read_back_as_it_is_printed(language, to):
    for item in (item for item in BOOK.items.values() if not item.contains):
        entries = read_item_entries(BOOK, f"2 {' '.join(folded_words(item.label[language]))} {to} Hans")
        assert [(entry.item, entry.count, entry.target) for entry in entries] == [(item.id, 2, "Hans")], item.name


@pytest.mark.parametrize(
    ("warband", "typed", "unit"),
    [
        ("undead", "3 Ghule", "ghoul"),
        ("restless-dead", "5 szkieletów", "skeleton"),
        ("skaven", "5 Wielkich Szczurów", "giant-rat"),
        ("witch-hunters", "2 biczownicy", "flagellant"),
        ("orc-mob", "4 orkowie", "orc-boyz"),
        ("sisters-of-sigmar", "5 sióstr", "sigmarite-sister"),
    ],
)
def test_polish_plurals_find_their_unit(warband, typed, unit):
    assert read_heading(BOOK, warband, f"Zgraja, {typed}")[1].id == unit


def test_a_polish_roster_line_is_read_whole():
    line = "Olaf, Wampir: miecz z gromrilu, lekką zbroję, line z hakiem; rany rana nogi; umiejetnosci potezny cios"
    vampire = read_member(BOOK, "undead", "HERO", line)
    assert [piece.item for piece in vampire.gear] == ["gromril-sword", "light-armour", "rope-and-hook", "dagger"]
    assert vampire.injuries == ("leg-wound",)
    assert skill_name(BOOK, vampire.skills[0]) == {"en": "Mighty Blow", "it": "Colpo Possente", "pl": "Potężny cios"}
    assert skill_name(BOOK, "Latanie")["en"] == "Latanie"


def test_an_items_rule_falls_back_on_whichever_language_is_given():
    assert Item(name="Seal", italian_text="Ripete").rule == {"en": "Ripete", "it": "Ripete", "pl": "Ripete"}
    assert Item(name="Seal", text="Reroll", polish_text="Przerzut").rule["pl"] == "Przerzut"
    assert not Item(name="Seal").rule
