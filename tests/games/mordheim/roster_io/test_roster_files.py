"""Toolheim files and spreadsheets as players make them."""

import io

import openpyxl
import pytest

from pbm.club.sheets import read_upload
from pbm.engine.protocol import Refusal
from pbm.engine.setup import Upload
from pbm.games.mordheim.roster_io import roster_files
from pbm.games.mordheim.roster_io.roster_lines import read_heading, read_member
from pbm.games.mordheim.tables.rulebook import rulebook_for
from tests.games.ludus.table import ON_PAPER, ROSTER, Table, worded
from tests.support.paths import SHARED

BOOK = rulebook_for({})
NEWCOMER = {"roster": "", "gold": ""}
HUMAN = "M4, WS3, BS3, S3, T3, W1, I3, A1, Ld7, Sv-"
TROLL = "M6 WS3 BS1 S5 T4 W3 I1 A3 Ld4"


def entry(heading, key="hero", stats=HUMAN, **more):
    return f"  - {key}: {heading}\n" + "".join(f"    {k}: {v}\n" for k, v in {"stats": stats, **more}.items())


def read(text, name="band.yml"):
    lines, left_out = roster_files.read_file(
        BOOK, read_upload(text if isinstance(text, bytes) else text.encode(), name, "en")
    )
    return lines, " ".join(map(worded, left_out))


def member_of(warband_type, *more, **details):
    (line,), _ = read("heros:\n" + entry(*more, **details))
    return read_member(BOOK, warband_type, *line.split(" ", 1))


@pytest.mark.parametrize(
    ("warband_type", "typed", "unit"),
    [
        ("sisters-of-sigmar", "Dwarf Runesmith Journeyman", "runesmith-journeyman"),
        ("orc-mob", "Ork leader", "orc-boss"),
        ("orc-mob", "Goblin Warrior", "goblin"),
        ("skaven", "Skaven Giant Rats", "giant-rat"),
        ("dwarf-treasure-hunters", "Dwarf Thunderer", "thunderer"),
        ("reiklanders", "Mercenary Champion", "champion"),
    ],
)
def test_the_usual_names_find_their_unit(warband_type, typed, unit):
    assert read_heading(BOOK, warband_type, f"Hans, {typed}")[1].id == unit


def test_a_unit_of_another_race_is_only_proposed():
    with pytest.raises(Refusal) as refused:
        read_heading(BOOK, "orc-mob", "Snik, Goblin Shaman")
    assert "Did you mean Orc Shaman?" in worded(refused.value.why)


@pytest.mark.usefixtures("quiet_dice")
def test_unknown_members_are_taken_with_their_profile_and_play_once_the_gm_allows_them():
    table = Table(ON_PAPER)
    said = table.say(
        "Ada",
        f"{ROSTER}GROUP Odd, 1 Troll: {TROLL}; notes Large\nHIRELING Will, Expert Marksman: xp 11; 4 3 4 3 3 1 3 1 7",
    )
    assert "Odd: “Troll” is in none of my lists" in said
    assert "“Expert Marksman” is in none of my lists" in said and "Tilean Marksman?" in said
    table.gm("APPROVE Ada")
    assert (table.ada.rating, table.member("Odd").profile["W"]) == (68 + 20 + 5 + 11, 3)
    table.fight("OUT Will, Odd").end_turn()
    assert (table.member("Odd").xp, table.member("Will").xp) == (1, 12)


def test_a_refused_roster_names_the_line_at_fault():
    with pytest.raises(Refusal) as refused:
        Table(NEWCOMER).say("Ada", ROSTER.replace("Youngblood", "Wizard"))
    assert refused.value.line == "HERO Uwe, Wizard"


def test_rules_are_sorted_into_skills_spells_mutations_and_injuries():
    rules = "Leader, Wizard (Vision of Torment), Step aside, Great Claw, Smashed Leg, Lucky"
    magister = member_of("cult-of-the-possessed", "Akara {70GC} (Magister) [25XP]", rules=rules, armor="Helmet")
    assert (magister.name, magister.skills, magister.spells) == ("Akara", ("Step Aside",), ("Vision of Torment",))
    assert (magister.injuries, magister.notes) == (("smashed-leg",), ("Lucky",))
    assert {piece.item for piece in magister.gear} == {"helmet", "dagger", "great-claw"}


def test_what_a_recruit_is_born_with_is_no_skill_or_injury():
    recruit = member_of("reiklanders", "Uwe (Youngblood) [0XP]", rules="Fearsome, Frenzy")
    assert (recruit.skills, recruit.injuries, recruit.notes) == ((), (), ("Fearsome", "Frenzy"))


@pytest.mark.parametrize(
    ("heading", "more", "xp"),
    [
        # A Thief is rated 22, of which Toolheim gives any model 5; an Ogre 25, of which a large one has 20.
        ("Moon (Thief) [17XP]", {}, 0),
        ("Moon (Thief) [19XP]", {}, 2),
        ("Moon (Thief) [4XP]", {}, 4),
        ("Moon (Thief) [18XP]", {"warbandaddition": 17}, 18),
        ("Grog (Ogre Bodyguard) [5XP]", {"large": "true"}, 0),
        ("Thief (hired sword) [17XP]", {}, 0),
    ],
)
def test_a_hirelings_rating_is_not_counted_again_as_experience(heading, more, xp):
    assert member_of("reiklanders", heading, hiredsword="true", **more).xp == xp


def test_no_member_is_lost_to_a_repeated_section_a_wrong_key_or_broken_notes():
    lines, left_out = read(
        f"objective: Gold\nheros:\n{entry('A (Captain) [20XP]')}heros:\n  - B (Champion) [8xp]\n    stats: {HUMAN}\n"
        f"henchmen:\n{entry('C (2 Warrior) [0XP]')}notes: |\n    - first\n- second: a: b\n"
    )
    assert [line.partition(":")[0] for line in lines] == ["HERO A, Captain", "HERO B, Champion", "GROUP C, 2 Warrior"]
    assert left_out == "I left out these entries: “objective” and “notes”."


def test_broken_yaml_names_its_line():
    with pytest.raises(Refusal) as refused:
        read(f"gc: 5\n\nheros:\n{entry('A (Captain) [20XP]', rules='a: b')}    no key here\n    weapons: Axe\n")
    assert "line 7" in worded(refused.value.why)


def test_a_colon_in_a_value_or_a_wrong_indent_loses_nobody():
    captain = entry("A (Captain) [20XP]", rules="Mutation: Agile  # new", weapons="Axe")
    lines, _ = read(f"heros:\n{captain}- hero: B (Champion) [8XP]\n      stats: {HUMAN}\n")
    profile = "M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7"
    assert lines == [
        f"HERO A, Captain: Axe; xp 20; {profile}; notes Mutation: Agile",
        f"HERO B, Champion: xp 8; {profile}",
    ]


def test_an_easier_spell_a_missed_game_and_loose_spellings_keep_their_meaning():
    rules = "Wizard (Stench of Nurgle [-1]), MISSES NEXT GAME, Old Battlewound, Blind in One Eye"
    master = member_of("carnival-of-chaos", "Pox (Carnival Master) [27XP]", rules=rules, armour="Rabbit Foot")
    assert (master.spells, master.misses, master.notes) == (("Stench of Nurgle",) * 2, 1, ())
    assert (master.injuries, master.gear[0].item) == (("old-wound", "blind-eye"), "rabbit-s-foot")


@pytest.mark.parametrize(
    ("written", "items"),
    [
        ("Dagger (free), Sword (10)", "dagger sword"),
        ("Dagger (2), Axe (gromril)", "dagger dagger gromril-axe"),
        ("Sunstaff (Lustria), Sword (cursed)", "sunstaff-lustria Sword (cursed) dagger"),
    ],
)
def test_brackets_after_gear(written, items):
    hero = read_member(BOOK, "reiklanders", "HERO", f"Hans, Captain: {written}")
    assert " ".join(piece.item for piece in hero.gear) == items


@pytest.mark.parametrize(
    ("sheet", "lines", "left_out"),
    [
        (
            "Warband name:,Crows,Warband type:,Reiklanders\nGold crowns,35 gc,Wyrdstone,2\nPlayer,Ada\n"
            "Name,Type,Total Exp\nHans,Captain,24 XP",
            "WARBAND: Crows | TYPE: Reiklanders | STASH: 35 gold | STASH: 2 shards | GROUP Hans, Captain: xp 24",
            "I left out these rows, which hold no warriors: 3.",
        ),
        ("Tipo;N°;Equipaggiamento\nGuerrieri;3;lancia / elmo", "GROUP , 3 Guerrieri: lancia, elmo", ""),
        (
            'Name,M,WS,BS,S\nCaptain,4",4,4,3(4)\nEquipment:,Sword,Helmet\nSkills:,Dodge',
            "GROUP , Captain: Sword, Helmet; M4 WS4 BS4 S3; skills Dodge",
            "",
        ),
    ],
)
def test_other_layouts_of_a_sheet(sheet, lines, left_out):
    assert read(sheet, "band.csv") == (lines.split(" | "), left_out)


SHEET = """My warband,,,,,
Heroes,,,,,
Name,Type,Weapons,Armour,Cost,Exp
Hans,Captain,sword,helmet,80,20
Henchmen,,,,,
Name,Qty,Type,Weapon 1,Weapon 2,Cost
The Lads,3,Warrior,spear,bow,135
Total,,,,,215
,,,,,
Equipment,,,,,
Name,Type,Cost,,,
Sword,Close combat,10,,,
Rune axe,Close combat,30,,,
"""


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_players_own_sheet_gives_its_warriors_and_says_what_was_left_out(delimiter):
    lines, left_out = read(SHEET.replace(",", delimiter), "band.csv")
    assert lines == ["HERO Hans, Captain: sword, helmet; xp 20", "GROUP The Lads, 3 Warrior: spear, bow"]
    assert "columns: “Cost”." in left_out and "no warriors: 8, 10 and 12–13." in left_out


def test_a_workbook_says_which_worksheet_was_read():
    book = openpyxl.Workbook()
    for row in (["Name", "Type"], ["Sword", "Close combat"]):
        book.active.append(row)
    roster = book.create_sheet()
    for row in (["Nome", "Tipo", "Armi"], ["Hans", "Capitano", "spada"]):
        roster.append(row)
    book.save(saved := io.BytesIO())
    lines, left_out = read(saved.getvalue(), "lista.xlsx")
    assert lines == ["GROUP Hans, Capitano: spada"] and "only worksheet 2" in left_out


@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        (Upload("lista.ods"), "save it as XLSX or CSV"),
        (Upload("My warband.pdf"), "save it as XLSX or CSV"),
        (read_upload(b"Hans,Captain\nOtto,Champion\n", "a.csv", "en"), "headers Name and Type"),
        (read_upload(b"warband: Corvi (Skaven)\n", "a.yml", "en"), "lists nobody"),
        (read_upload(b"heros:\nhenchmen:\n", "a.yml", "en"), "lists nobody"),
    ],
)
def test_a_roster_that_cannot_be_read_is_refused_with_the_cause(upload, cause):
    with pytest.raises(Refusal) as refused:
        roster_files.lines_from(BOOK, upload)
    assert cause in worded(refused.value.why)


@pytest.mark.parametrize("name", ["roster-Ada.pdf", "log-Ada.pdf", "gazette.pdf", "logo.png"])
def test_our_own_documents_and_pictures_are_passed_over(name):
    assert roster_files.lines_from(BOOK, Upload(name)) == []


@pytest.mark.skipif(not (SHARED / "mordheim/rosters").is_dir(), reason="the real rosters are not beside this checkout")
@pytest.mark.parametrize(
    ("file", "expected"),
    # 10 models at 5, a Minotaur at 20 and 69 XP; 17 models and 60 XP.
    [("beastmen.mordheim.yml", "11 models, rated 139"), ("ong.mordheim.yml", "17 models, rated 145")],
)
def test_real_files_with_printed_unit_names_import(file, expected):
    lines, _ = read((SHARED / "mordheim/rosters" / file).read_bytes())
    said = Table({**NEWCOMER, "type": ""}).say("Ada", "\n".join(lines))
    assert expected in said and "none of my lists" not in said


def test_a_warband_with_no_type_keeps_its_name_and_nothing_is_no_item():
    lines, _ = read(f"warband: Corvi\ngc: 3\nequipment: nothing\nheros:\n{entry('A (Captain) [20XP]')}")
    assert (lines[0], lines[-1]) == ("WARBAND: Corvi", "STASH: 3 gc")


def test_the_answer_to_a_mailed_file_says_what_was_left_out_or_why_nothing_was_read(club):
    club.start([{"name": "Ada", "camp": 30, "type": "reiklanders"}])
    assert "save it as XLSX or CSV" in club.ask("Ada", "", files={"lista.pdf": b"%PDF-1.4"}).text
    assert "save it as XLSX or CSV" in club.ask("Ada", "Ecco qui", files={"lista.pdf": b"%PDF-1.4"}).text
    assert "headers Name and Type" in club.ask("Ada", "Ecco", files={"a.csv": b"Hans,Captain\nOtto,Champion"}).text
    assert "Not accepted: “HERO Uwe, Wizard”" in club.ask("Ada", ROSTER.replace("Youngblood", "Wizard")).text
    said = club.ask("Ada", "", files={"band.csv": SHEET.encode()}).text
    assert "4 models, rated 40" in said and "I read the roster in “band.csv”. I left out these columns: “Cost”." in said
