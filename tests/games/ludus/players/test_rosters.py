"""Rosters that are sent in, approved, corrected and sent out again; the mission; a campaign's own tables."""

import io

import openpyxl
import pytest

from pbm.engine.protocol import Close
from tests.games.ludus.table import GAME, ON_PAPER, ROSTER, Table, setup_of, worded
from tests.support.harness import GM
from tests.support.paths import SHARED

pytestmark = pytest.mark.usefixtures("quiet_dice")
NEWCOMER = {"roster": "", "gold": ""}
REAL_ROSTERS = SHARED / "mordheim/rosters"


def faults(players, **more):
    return " ".join(worded(fault) for fault in GAME.check(setup_of(players, **more)))


def test_l3_a_roster_is_priced_and_counts_once_it_is_approved():
    table = Table(NEWCOMER)
    said = table.say("Ada", ROSTER)
    assert "120 gc · The Lads: 3 × (Warrior 25 + Spear 10 + Shield 5 + Dagger 0)" in said
    assert "It costs 305 gc, which leaves 195 gc" in said
    assert (table.state.phase, [wait.concerns for wait in GAME.waits(table.state)]) == ("setup", [("Ada",)])
    table.gm("APPROVE Ada")
    assert (table.state.phase, table.ada.gold, table.ada.rating) == ("move", 195, 68)


def test_l3_l4_l60_every_fault_is_listed_at_once_and_the_gm_may_allow_them():
    table = Table(NEWCOMER)
    lines = "HERO A, Champion: sword, axe, mace | HERO B, Champion: xp 12 | HERO C, Champion: halberd, flail"
    said = table.say("Ada", f"{lines} | GROUP D, 6 Marksman: crossbow | HIRELING Ogre")
    for fault in (
        "It costs 528 gc, which is 28 gc over the 500 gc",
        "3 × Champion",
        "no leader",
        "Too many close combat weapons for A",
        "Too many shooters: 6 of 10 models, where 3 may shoot",
        "cannot start with a hireling",
        "has no veterans",
        "two bulky weapons",
        "at most 5 models",
    ):
        assert fault in said
    table.gm("APPROVE Ada")
    assert (table.ada.gold, table.ada.hirelings) == (0, ["ogre-bodyguard"])


def test_l60_pistols_and_two_blunderbusses_make_no_shooter():
    armed = "HERO A, Captain: pistol\nHERO B, Champion: duelling pistol\nGROUP C, {} Marksman: blunderbuss\n"
    assert faults({"Ada": {"gold": "", "roster": armed.format(2) + "HERO D, Champion: bow"}}) == ""
    assert "3 of 7" in faults({"Ada": {"gold": "", "roster": armed.format(4) + "HERO D, Champion: bow"}})


def test_an_unreadable_line_refuses_the_whole_roster():
    said = Table(NEWCOMER).refused("Ada", ROSTER.replace("Champion", "Wizard").replace("sword", "sword, axe, mace"))
    assert "“Wizard” is not in the list" in said and "Too many close combat weapons" in said


def test_the_setup_closes_without_a_faulty_roster_and_waits_for_the_gm_at_its_deadline():
    table = Table(players={"Ada": NEWCOMER, "Ben": NEWCOMER, "Cat": NEWCOMER})
    table.say("Ada", ROSTER)
    table.say("Ben", "HERO Hans, Captain")
    table.play(Close("setup"))
    assert table.state.phase == "setup"
    assert list(table.resolve().state.playing) == ["Ada", "Cat"]
    table.gm("APPROVE Ben")
    assert list(table.resolve().state.playing) == ["Ada", "Ben", "Cat"]


def test_italian_in_lower_case_with_a_wrapped_line_and_the_type_in_the_same_mail():
    table = Table({**NEWCOMER, "type": ""})
    table.say(
        "Ada",
        "Ciao!\ntipo: Sorelle di Sigmar\neroe Berta, Matriarca: 2 martelli sigmariti, elmo, armatura\nleggera, fionda\n"
        "gruppo 2 sorelle\ngruppo Le Pie della Cometa Ardente, 4 novizie: mazza, 2 agli\nGrazie, Ada",
    )
    table.gm("APPROVE Ada")
    assert table.ada.gold == 500 - (70 + 30 + 10 + 20 + 2) - 2 * 25 - 4 * (15 + 3 + 2)


def test_l5_a_changed_warband_starts_again():
    table = Table(holds="N 4").resolve()
    table.say("Ada", "NEW WARBAND skaven | HERO Snik, Assassin Adept | GROUP Rats, 3 Verminkin")
    assert table.ada.type == "reiklanders"
    table.gm("APPROVE Ada")
    assert (table.ada.type, table.ada.gold, table.ada.footholds, table.ada.first_turn) == ("skaven", 380, {}, 2)


def test_a_warband_on_paper_can_be_adopted_with_its_veterans():
    table = Table(ON_PAPER)
    table.say(
        "Ada", "HERO Hans, Captain: sword; xp 31; WS5; skills Dodge; injuries leg wound | GROUP B, 2 Warrior: 5 xp"
    )
    table.gm("APPROVE Ada")
    assert (table.ada.gold, table.ada.rating, table.member("Hans").advances) == (200, 36 + 2 * 10, ("WS",))
    assert "work these totals out myself" in table.refused("Ada", "GOLD 900")


def test_roster_files_are_checked_as_new_warbands_unless_their_gold_is_given():
    dear = ROSTER.replace("helmet", "gromril armour, heavy armour, helmet")
    assert "which is 5 gc over" in faults({"Ada": {"roster": dear, "gold": ""}})
    assert faults({"Ada": {"roster": dear}}) == ""
    assert "6" in faults({"Ada": {"roster": ROSTER + "Max, Champion"}})
    assert "No player" in faults({"Ada": {}}, files={"rosters/Bob.txt": ROSTER})


def test_set_reaches_the_roster_and_the_rest():
    table = Table()
    table.gm("SET Ada Hans xp 25; WS 5; skills Dodge | SET Ada Otto gear bow | SET Ada The Lads models 2")
    table.gm("SET Ada Uwe models 0 | SET Ada hero Max, Champion | SET Ada stash 2 swords | SET Ada Max leader")
    table.gm("SET Ada conditions smith, immobile | SET Ada finds guide | SET weather fog | IMPOSTA Ada Otto salta 2")
    hans = table.member("Hans")
    assert (hans.xp, hans.profile["WS"], hans.skills, hans.leader) == (25, 5, ("Dodge",), False)
    assert (table.gear("Otto"), table.gear(), table.member("Otto").misses) == (["bow"], ["sword", "sword"], 2)
    assert table.ada.rating == 7 * 5 + 25 + 8 + 8
    assert (table.ada.tokens, table.ada.grounded, table.ada.roster.boons) == (["smith"], "immobile", ["guide"])
    assert table.state.turn.weather == "fog"
    assert "follows from the roster" in table.refused(None, "SET Ada rating 5")
    assert "Give the player" in table.refused(None, "SET Ada Hans experiense 5")


def test_l1_l30_the_mission_gives_length_points_and_an_ending():
    table = Table(holds=37, files={"mission.toml": "turns = 9\nreward = 50\n[points]\n37 = 20"})
    assert table.state.last_turn == 9
    table.gm("ACHIEVED Ben | SET Ada points +1")
    status = GAME.status(table.resolve().state)
    assert ([player["points"] for player in status["players"].values()], status["winners"]) == ([99, 118], ["Ben"])
    assert "points.77" in faults({"Ada": {}}, files={"mission.toml": "[points]\n77 = 1"})


def test_a_campaign_overrides_figures_and_adds_its_own():
    tables = {
        "items.csv": [{"name": "Spada", "cost": "12"}, {"name": "Moon hat", "cost": "7"}],
        "units.csv": [{"type": "reiklanders", "name": "Warrior", "cost": "20"}],
    }
    table = Table(tables=tables, files={"tables.toml": "rating = 6"}).visit("market")
    assert (table.ada.rating, table.spent("BUY sword, moon hat | RECRUIT Warrior")) == (76, 39)
    assert "profile" in faults({"Ada": {}}, tables={"hirelings.csv": [{"name": "Cook", "cost": "5"}]})
    assert "injuries" in faults({"Ada": {}}, files={"tables.toml": "[injuries]\nleg.on = []"})


def test_the_spreadsheet_goes_out_blank_comes_back_filled_and_keeps_a_formula_as_text(club):
    club.start([{"name": "Ada", "camp": 30, "language": "it"}])
    rulebook = openpyxl.load_workbook(io.BytesIO(club.latest("Ada").files["roster-Ada.xlsx"]))
    sheet = rulebook.active
    sheet["C2"], sheet["B3"], sheet["C3"], sheet["O3"] = "Reikland", "=1+1", "Capitano", "spada, elmo"
    sheet["B3"].data_type = "s"
    sheet["B9"], sheet["C9"], sheet["D9"], sheet["O9"] = "I Ragazzi", "Guerrieri", 3, "lancia"
    rulebook.save(filled := io.BytesIO())
    assert "Costa 185 CO" in club.ask("Ada", "Ecco la lista", files={"lista.xlsx": filled.getvalue()}).text
    assert "APPROVE Ada" in club.latest(GM).text
    club.do("APPROVE Ada")
    club.tick()
    sent = club.ask("Ada", "SCHEDA").files["roster-Ada.xlsx"]
    name = openpyxl.load_workbook(io.BytesIO(sent)).active["B3"]
    assert (name.value, name.data_type) == ("=1+1", "s")
    assert "4 modelli, valore 40" in club.ask("Ada", "", files={"lista.xlsx": sent}).text


@pytest.mark.skipif(not REAL_ROSTERS.is_dir(), reason="the real players' rosters are not beside this checkout")
@pytest.mark.parametrize(
    ("file", "expected", "status"),
    [
        # 13 models and 44 XP; 320 gc of models, 7 hammers, 3 whips, 5 slings, a relic and 8 second daggers.
        ("sistersofsigmar.mordheim.yml", ["13 models, rated 109", "It costs 496 gc"], (4, 0, 109)),
        ("deadguard-skaven.yml", ["19 models, rated 148", "378 gc · The Horde: 14 ×", "at most 5"], (3, 1, 148)),
    ],
)
def test_real_toolheim_rosters_import_whole(club, file, expected, status):
    club.start([{"name": "Ada", "camp": 30}])
    said = club.ask("Ada", "My warband", files={file: (REAL_ROSTERS / file).read_bytes()}).text
    assert [text for text in expected if text not in said] == [], said
    assert "Not in my price list" not in said
    club.do("APPROVE Ada")
    player = club.player("Ada")
    assert (player["gold"], player["shards"], player["rating"]) == status


def test_a_roster_with_no_camp_is_asked_for_one():
    assert "also needs a camp" in Table({**NEWCOMER, "camp": ""}).say("Ada", ROSTER)


def test_a_roster_that_comes_with_its_camp_is_not_asked_for_one(club):
    club.start([{"name": "Ada", "type": "reiklanders", "gold": 20, "rating": 100}])
    receipt = club.ask("Ada", f"{ROSTER}\nCAMP 30").text
    assert "Your warband will live in" in receipt
    assert "needs a camp" not in receipt
    # The camp was all that was missing, but the roster is still for the GM to approve before play.
    assert club.status()["phase"] == "setup"
