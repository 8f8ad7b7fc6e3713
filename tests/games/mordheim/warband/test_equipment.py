"""Equipment lists, founding prices and mutations."""

import csv
import json

import pytest

from pbm.games.ludus.city.modifiers import house_modifiers
from pbm.games.mordheim.campaign.legal_orders import market_text, options
from pbm.games.mordheim.orders.shopping import dry_run
from pbm.games.mordheim.post_battle.injuries import injure
from pbm.games.mordheim.roster_io.proposal import faults_of, remarks, total_cost
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.rulebook import SHIPPED_TYPES, rulebook_for
from pbm.games.mordheim.warband import equipment
from pbm.games.mordheim.warband.limits import breaches
from pbm.games.mordheim.warband.roster import Gear, Roster, new_member
from tests.games.mordheim.warbands import BOOK, COSTS, STARTING, Band, founding_faults, roster_of, said
from tests.support.paths import SHARED

LISTS = SHARED / "mordheim" / "lists"


@pytest.mark.parametrize("kind", SHIPPED_TYPES)
def test_each_warband_has_a_legal_starting_roster_at_its_lists_prices(kind):
    roster = roster_of(kind, STARTING[kind])
    assert total_cost(BOOK, roster) == COSTS[kind]
    assert faults_of(BOOK, roster, Modifiers(), 500) == []
    assert kind == "outlaws" or faults_of(BOOK, roster, house_modifiers(BOOK, kind), 500) == []


@pytest.mark.skipif(not LISTS.exists(), reason="needs the reference lists")
def test_every_unit_may_start_with_all_of_its_printed_list_at_the_printed_price():
    def rows(name):
        return list(csv.DictReader((LISTS / name).read_text(encoding="utf-8").splitlines()))

    renamed = {"Lance": "Cavalry lance", "Holy (unholy) relic": "Holy relic", "Throwing knives/stars": "Throwing stars"}
    printed, checked = rows("equipment_lists.csv"), 0
    for access in rows("unit_access.csv"):
        title = access["warband"].lower().replace(" ", "-")
        kind = max((key for key in SHIPPED_TYPES if key in title), key=len)
        (unit,) = BOOK.unit_index(kind).exactly(access["unit"])
        roster, member = Roster(type=kind), new_member(unit, "Hans", "hero")
        for row in printed:
            own = (row["warband"], row["list"]) == (access["warband"], access["equipment_list"])
            for_another = row["note"].endswith(" only") and row["note"] not in ("heroes only", f"{access['unit']} only")
            if not own or for_another or row["item"].endswith("style") or not row["cost"].isdecimal():
                continue
            (item,) = BOOK.item_index.exactly(renamed.get(row["item"], row["item"].partition(" (")[0]))
            why = equipment.why_not(BOOK, roster, member, item, founding=True)
            assert item.suits(BOOK.tags_of(kind)) and (not why or why.kind == "never_uses"), (kind, unit.id, item.id)
            assert equipment.founding_price(BOOK, equipment.list_of(BOOK, roster, member), item) == int(row["cost"])
            checked += 1
    assert checked > 2000


@pytest.mark.parametrize(
    ("kind", "line", "fault"),
    [
        ("dwarf-treasure-hunters", "HERO Troll Slayer: light armour", "never uses this: Light armour"),
        ("dwarf-treasure-hunters", "HERO Troll Slayer: pistol", "never uses this: Pistol"),
        ("reiklanders", "HERO Youngblood: handgun", "may not use this: Handgun"),
        ("reiklanders", "HERO Youngblood: gromril armour", "searched for after a battle"),
        ("reiklanders", "HERO Youngblood: ithilmar sword", "searched for after a battle"),
        ("reiklanders", "GROUP Warrior: lucky charm", "Only heroes"),
        ("reiklanders", "STASH elf bow", "Not open to the Reiklanders: Elf bow"),
        ("middenheimers", "GROUP Warrior: wolfcloak", "Only heroes"),
        ("sisters-of-sigmar", "HERO Sister Superior: sword", "may not use this: Sword"),
        ("pit-fighters", "GROUP Ogre Pit Fighter: dwarf axe", "may not use this: Dwarf axe"),
        ("pit-fighters", "HERO Pit Veteran: helmet, axe", "exactly one of these kits"),
        ("cult-of-the-possessed", "HERO Mutant: sword", "must start with one of these"),
        ("cult-of-the-possessed", "HERO Possessed: sword", "No gear can be used"),
        ("cult-of-the-possessed", "GROUP Brethren: tentacle", "cannot have this mutation"),
        ("carnival-of-chaos", "HERO Tainted One: tentacle", "cannot have this mutation"),
        ("shadow-warriors", "HERO Shadow Walker: black lotus", "never uses"),
        ("outlaws", "HERO Champion: sword", "must start with one of these"),
        ("outlaws", "HERO Champion: bow, long bow", "the limit is 1"),
    ],
)
def test_what_a_new_warband_may_not_have(kind, line, fault):
    assert fault in founding_faults(kind, line)


def test_a_limit_on_shooters_lifts_the_outlaws_duty_to_carry_a_bow():
    assert founding_faults("outlaws", "GROUP 5 Outlaw: club", house_modifiers(BOOK, "outlaws")) == ""


def test_the_market_keeps_to_the_list_at_the_charts_prices():
    band = Band("dwarf-treasure-hunters", "HERO Troll Slayer").roll("search/Ada", 66)
    assert band.do("BUY gromril armour FOR Engineer") == 150
    assert "never uses" in band.refused("GIVE gromril armour FROM Engineer TO Troll Slayer")
    assert "has Crossbow" in band.refused("BUY bow FOR Engineer")
    assert Band("cult-of-the-possessed").do("BUY short bow FOR Magister") == 5


def test_nuln_always_pays_its_own_prices_for_guns_and_finds_them_more_easily():
    band = Band("gunnery-school").roll("search/Ada", 45)
    assert (band.do("BUY repeater handgun"), band.roster.stash) == (50, [Gear(item="repeater-handgun", paid=50)])


def test_skills_widen_a_list_but_lift_no_ban():
    band = Band("dark-elves", "HERO Fellblade: skills Weapons Training\nHERO Sorceress: skills Weapons Expert")
    assert band.do("BUY flail FOR Fellblade | BUY long bow FOR Sorceress") == 30
    assert "may not use" in band.refused("BUY flail FOR Sorceress")
    assert "never uses" in band.refused("BUY pistol FOR Sorceress")


def test_a_one_armed_hero_takes_nothing_that_needs_a_second_hand():
    band = Band("reiklanders", "HERO Youngblood: injuries arm wound")
    for item in ("double-handed weapon", "bow", "shield"):
        assert "Arm wound" in band.refused(f"BUY {item} FOR Youngblood")
    assert band.do("BUY sword FOR Youngblood") == 10


def test_a_lost_heirloom_costs_half_as_much_again():
    band = Band("kislevites")
    band.roll("injury/Ada/druzhina-captain", 36)
    injure(band.context, band["Druzhina Captain"], "Ben")
    assert [band.do(f"BUY heavy armour FOR {name}") for name in ("Druzhina Captain", "Bear Tamer")] == [75, 50]


def test_mutations_come_with_a_recruit_and_stay_with_him():
    band = Band("cult-of-the-possessed")
    assert "must start with" in band.refused("RECRUIT Otto, Mutant: sword")
    assert band.do("RECRUIT Otto, Mutant: daemon soul, extra arm") == 25 + 40 + 2 * 20
    assert band.do("BUY spines FOR Otto") == 2 * 35
    assert "too late" in band.refused("BUY spines FOR Possessed")
    for line in ("SELL spines FROM Otto", "GIVE spines FROM Otto TO Mutant", "BUY spines"):
        assert "belongs to one hero" in band.refused(line)
    band.roll("injury/Ada/otto", 36)
    injure(band.context, band["Otto"], "Ben")
    assert [piece.item for piece in band["Otto"].gear] == ["extra-arm", "daemon-soul", "spines"]
    band.do("DISMISS Otto")
    assert band.roster.stash == []


def test_the_mutant_skill_allows_one_mutation():
    band = Band("beastmen-raiders", "HERO Bestigor: skills Mutant")
    assert "cannot have" in band.refused("BUY tentacle FOR Beastman Chief")
    assert band.do("BUY tentacle FOR Bestigor") == 35
    assert "too late" in band.refused("BUY spines FOR Bestigor")


def test_a_roster_that_was_accepted_before_stays_legal_and_only_its_changes_are_judged():
    more = "HERO Troll Slayer: light armour, pistol\nGROUP 2 Beardling: lucky charm"
    band = Band("dwarf-treasure-hunters", more)
    again = roster_of("dwarf-treasure-hunters", f"{STARTING['dwarf-treasure-hunters']}\n{more}")
    assert breaches(BOOK, band.roster, Modifiers()) == []
    assert faults_of(BOOK, again, Modifiers(), None, accepted=band.roster) == []
    assert len(faults_of(BOOK, again, Modifiers(), None)) == 3
    assert band.do("BUY axe FOR Troll Slayer") == 5
    assert "never uses" in band.refused("BUY helmet FOR Troll Slayer")


def test_a_club_adds_gear_for_all_or_as_a_kind_of_listed_gear_and_amends_a_list():
    rows = [
        {"name": "Rune axe", "cost": "30", "tags": "weapon melee"},
        {"name": "Sabre", "cost": "12", "tags": "weapon melee", "counts_as": "sword"},
        {"name": "Wings", "cost": "60", "tags": "mutation chaos-mutation"},
    ]
    book = rulebook_for(
        {"items.csv": json.dumps(rows), "tables.toml": 'equipment.sisters-of-sigmar.for_heroes = "bow"'}
    )
    band = Band("sisters-of-sigmar", book=book)
    assert band.do("BUY rune axe, bow FOR Augur") == 40
    assert "may not use" in band.refused("BUY sabre FOR Matriarch")
    assert Band("cult-of-the-possessed", book=book).do("RECRUIT Otto, Mutant: wings") == 85


@pytest.mark.parametrize("kind", SHIPPED_TYPES)
def test_the_market_suggests_only_what_it_accepts(kind):
    for gold in (0, 47, 300):
        band = Band(kind, gold=gold)
        text = market_text(band.context, band.band.market)
        examples = [line for what in text for (line,) in what.values.get("orders", ())]
        for line in [*examples, *(option[0] for option in options(band.context, False, True))]:
            dry_run(band.context, [line])
        assert gold < 300 or {"BUY", "RECRUIT"} <= {line.word for line in examples}
        assert gold or not any(line.word in ("BUY", "RECRUIT") for line in examples)
        assert kind not in ("sisters-of-sigmar", "witch-hunters") or "Warlock" not in said(text)


def figures(member):
    return [member.profile[stat] for stat in ("M", "T", "W")]


@pytest.mark.parametrize(
    ("warband_type", "line", "expected"),
    [
        ("cult-of-the-possessed", "Kurt, Mutant: cloven hoofs", [5, 3, 1]),
        ("cult-of-the-possessed", "Kurt, Mutant: tentacle", [4, 3, 1]),
        ("carnival-of-chaos", "Kurt, Tainted One: bloated foulness", [3, 4, 2]),
        ("carnival-of-chaos", "Kurt, Tainted One: mark of nurgle, bloated foulness", [3, 4, 3]),
    ],
)
def test_a_mutation_changes_the_profile_once_and_is_no_advance(warband_type, line, expected):
    band = Band(warband_type)
    band.roster.members = [band.roster.leader]
    band.do(f"RECRUIT {line}")
    written = " ".join(f"{stat}{value}" for stat, value in band["Kurt"].profile.items())
    rosters = [roster_of(warband_type, f"HERO {text}") for text in (line, f"{line}; {written}")]
    for member in (band["Kurt"], *(roster.members[0] for roster in rosters)):
        assert (figures(member), member.advances) == (expected, ())
    assert [remarks(BOOK, roster) for roster in rosters] == [[], []]


def test_a_mutation_leaves_room_for_the_advances_of_his_race():
    roster = roster_of("carnival-of-chaos", "HERO Kurt, Tainted One: bloated foulness")
    assert [roster.limit(BOOK, roster.members[0], stat) for stat in ("T", "W")] == [4 + 1, 3 + 1]


@pytest.mark.parametrize("rest", ["FROM Hans", "FOR Hans", "TO Ben"])
def test_shards_are_not_sold_from_or_to_anybody(rest):
    band = Band("reiklanders")
    band.band.shards = 2
    assert f"leave out “{rest.split()[1]}”" in band.refused(f"SELL 2 shards {rest}")


@pytest.mark.parametrize("rest", ["", "from the stash", "from stash", "for gold", "al mercato", "to the market"])
def test_shards_are_sold_from_the_stash_to_the_market(rest):
    band = Band("reiklanders")
    band.band.shards = 2
    band.do(f"SELL 2 shards {rest}")
    assert band.band.shards == 0


def test_no_other_buyer_or_seller_is_passed_over_in_silence():
    band = Band("reiklanders", "HERO Kurt, Youngblood: axe")
    assert "leave out “Ben”" in band.refused("SELL axe FROM Kurt TO Ben")
    assert band.do("BUY helmet FROM Ben") == 10
    assert "I left out “Ben”" in band.story


@pytest.mark.parametrize("material", ["gromril", "ithilmar", "obsidian"])
def test_a_weapon_of_a_rare_material_counts_as_one(material):
    def too_many(gear):
        roster = roster_of("cult-of-the-possessed", f"HERO Hans, Magister: {gear}")
        return [one.what.values["n"] for one in breaches(BOOK, roster, Modifiers()) if "n" in one.what.values]

    assert (too_many(f"{material} sword, axe"), too_many(f"{material} sword, axe, mace")) == ([], [3])


def test_a_new_warband_may_have_a_hired_sword_for_his_fee_but_not_in_ludus():
    ogre = "HIRELING Grog, Ogre Bodyguard: sword, axe, light armour"
    assert founding_faults("reiklanders", ogre) == ""
    assert total_cost(BOOK, roster_of("reiklanders", f"{STARTING['reiklanders']}\n{ogre}")) == COSTS["reiklanders"] + 80
    assert "cannot start with" in founding_faults("reiklanders", ogre, house_modifiers(BOOK, "reiklanders"))
    assert "cannot start with" in founding_faults("reiklanders", "HIRELING Aenur")


def test_a_hirelings_row_names_only_what_exists():
    lists = {key for skill in BOOK.skills.values() for key in (skill.id, *skill.lists)}
    for one in BOOK.hirelings.values():
        assert {*one.gear, *one.weapon_choice} <= BOOK.items.keys() and set(one.skills) <= lists, one.id
        assert set(one.special_rules) <= BOOK.tables.special_rules.keys(), one.id
