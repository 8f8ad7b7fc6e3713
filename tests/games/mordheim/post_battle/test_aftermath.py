"""The post-battle sequence, on the roster in ludus/table.py. Expected values are worked by hand from the tables."""

import pytest

from pbm.engine.protocol import Close, Leave
from tests.games.ludus.table import GAME, ON_PAPER, RISEN, ROSTER, Table

pytestmark = pytest.mark.usefixtures("quiet_dice")


def hurt(roll, *more, holds="", **players):
    table = Table(holds=holds, **players).roll("injury/Ada/otto", roll).roll("follow-up/Ada/otto", *more)
    return table.fight("OUT Otto")


def close(table, prefix):
    table.play(Close(next(wait.id for wait in GAME.waits(table.state) if wait.id.startswith(prefix))))


@pytest.mark.parametrize(
    ("roll", "follow_up", "stats", "injuries", "misses"),
    [
        (22, [], {"M": 3}, ["leg-wound"], 0),
        (23, [1], {}, ["arm-wound"], 0),
        (23, [2], {}, [], 1),
        (24, [3], {}, ["stupidity"], 0),
        (24, [4], {}, ["frenzy"], 0),
        (25, [1], {}, ["smashed-leg"], 0),
        (26, [], {"T": 2}, ["chest-wound"], 0),
        (31, [], {"BS": 2}, ["blind-eye"], 0),
        (33, [], {"I": 2}, ["nervous-condition"], 0),
        (34, [], {"WS": 3}, ["hand-injury"], 0),
        (35, [6], {}, [], 3),
        (45, [], {}, [], 0),
        (56, [5], {}, ["hates-warband"], 0),
        (64, [], {}, ["horrible-scars"], 0),
    ],
)
def test_a_heros_injury(roll, follow_up, stats, injuries, misses):
    otto = hurt(roll, *follow_up).member("Otto")
    champion = {"M": 4, "WS": 4, "BS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
    assert (otto.profile, otto.injuries, otto.misses) == (champion | stats, tuple(injuries), misses)


def test_death_robbery_and_long_odds():
    assert (hurt(15).member("Otto"), hurt(36).gear("Otto"), hurt(66).member("Otto").xp) == (None, [], 10)


def test_multiple_injuries_reroll_deaths_and_captures():
    table = Table().roll("injury/Ada/otto", 16, 12, 22, 61, 21, 26).roll("follow-up/Ada/otto", 2).fight("OUT Otto")
    assert table.member("Otto").injuries == ("leg-wound", "chest-wound")


def test_a_second_blind_eye_retires_him():
    assert hurt(31, ada={"roster": ROSTER.replace("axe", "axe; injuries blinded in one eye")}).member("Otto") is None


def test_henchmen_die_on_1_or_2_and_a_dead_leader_is_succeeded():
    table = Table().roll("injury/Ada/the-lads", 2, 3).roll("injury/Ada/hans", 11).fight("OUT Hans, 2 The Lads")
    assert (table.member("The Lads").count, table.ada.roster.leader.name) == (2, "Otto")
    assert "cannot be recruited" in table.refused("Ada", "RECRUIT Max, Captain")


def test_the_necromancer_takes_over_and_a_vampire_is_bought_only_after_the_next_battle():
    table = Table(RISEN).roll("injury/Ada/hans", 11).fight("OUT Hans")
    assert table.ada.roster.leader.name == "Otto"
    assert "cannot be recruited" in table.refused("Ada", "RECRUIT Vlad, Vampire")
    table.end_turn().fight().say("Ada", "RECRUIT Vlad, Vampire")
    assert table.ada.roster.leader.name == "Vlad"


def test_one_who_misses_a_game_gains_nothing_and_is_back_after_it():
    table = hurt(23, 2).end_turn().meet()
    assert "had to sit this battle out" in table.refused("Ada", "OUT Otto")
    table.say("Ada", "TIE | OUT nobody")
    table.say("Ben", "AGREE | OUT nobody")
    assert (table.member("Otto").xp, table.member("Otto").misses) == (9, 0)


def test_an_old_wound_is_rolled_before_each_battle():
    table = hurt(32).end_turn().roll("follow-up/Ada/otto", 1).meet()
    assert table.member("Otto").benched


@pytest.mark.parametrize(
    ("holds", "roll", "die", "unhurt"),
    [
        (24, 33, 5, True),
        (24, 33, 4, False),
        (24, 22, 6, False),
        (33, 13, 5, True),
        (34, 22, 5, True),
        (36, 61, 1, True),
    ],
)
def test_l53_districts_soften_battle_injuries(holds, roll, die, unhurt):
    otto = hurt(roll, die, holds=holds).member("Otto")
    assert (otto.is_fit and not otto.injuries) == unhurt


def test_l53_overlapping_saves_roll_once_and_none_helps_at_the_base():
    assert hurt(33, 4, 6, holds="24 34").member("Otto").injuries == ("nervous-condition",)
    table = Table({"base": 9}, holds=34).roll("base-effect/Ada", 1).roll("random-model/Ada", 2)
    table.roll("injury/Ada/otto", 61, 22).roll("follow-up/Ada/otto", 6).resolve()
    assert table.member("Otto").injuries == ("leg-wound",)


def test_the_pits_are_won_lost_or_won_outright_with_the_amphitheatre():
    won, lost = hurt(65), hurt(65).roll("injury/Ada/otto", 45, 22)
    won.say("Ada", "CHOOSE Otto won")
    lost.say("Ada", "scelgo 1 perso")
    assert (won.ada.gold, won.member("Otto").xp) == (250, 11)
    assert (lost.gear("Otto"), lost.member("Otto").injuries) == ([], ("leg-wound",))
    assert hurt(65, holds=29).ada.gold == 250


def test_a_captive_is_sold_with_his_gear_or_released_by_silence():
    table = hurt(61).roll("price/Ben", 4)
    table.say("Ben", "CHOOSE 1 sell")
    assert (table.member("Otto"), table.ben.gold, table.gear(player="Ben")) == (None, 220, ["axe", "dagger"])
    assert hurt(61).end_turn().member("Otto").is_fit


def test_a_ransom_is_paid_only_on_the_owners_word():
    table = hurt(61)
    table.say("Ben", "CHOOSE 1 ransom 40")
    table.say("Ada", "CHOOSE 1 yes")
    assert (table.ada.gold, table.ben.gold, table.member("Otto").is_fit) == (160, 240, True)
    table = hurt(61)
    table.say("Ben", "CHOOSE 1 riscatto 40")
    close(table, "choices/1/Ada")
    assert (table.ada.gold, table.member("Otto").captor) == (200, "Ben")
    assert "not one of the answers" in table.refused("Ben", "CHOOSE 2 ransom 30")


def test_the_undead_raise_a_captive_and_a_captor_who_leaves_frees_him():
    table = hurt(61, ben=RISEN)
    table.say("Ben", "CHOOSE 1 zombie")
    assert (table.member("Otto"), table.member("Zombie", "Ben").count) == (None, 1)
    table = hurt(61)
    table.play(Leave("Ben"))
    assert table.member("Otto").is_fit


def test_l50_an_execution_needs_the_square_a_near_district_and_a_captive():
    assert "Only the controller" in Table().meet().refused("Ada", "EXECUTE 10")
    table = Table(holds=10).meet()
    assert "gives a foothold in" in table.refused("Ada", "EXECUTE 17")
    table.say("Ada", "EXECUTE 10 | TIE | OUT nobody")
    assert table.end_turn().ada.footholds == {"10": 1}
    table = Table(ben=ON_PAPER, holds=10).fight("OUT nobody | EXECUTE 10").end_turn()
    assert table.ada.footholds == {"10": 2, "N": 1}


def test_experience_for_surviving_leading_killing_and_the_scenario():
    report = "OUT nobody | KILLS Hans 2, Otto, The Lads | XP Eyes 1 | LOOT 2 shards, 7 gc, sword"
    table = Table().fight(report, bens="OUT 3 The Lads, Eyes")
    assert [member.xp for member in table.ada.roster.members] == [24, 10, 1, 1, 2]
    # Four dice, 1 + 2 + 3 + 4, find two more shards.
    assert (table.ada.shards, table.ada.gold, table.gear()) == (4, 207, ["sword"])
    assert table.ada.rating == 8 * 5 + 24 + 10 + 1 + 3 * 1 + 2 * 2


@pytest.mark.parametrize(("foe", "bonus"), [(118, 0), (119, 1), (144, 2), (169, 3), (219, 4), (369, 5)])
def test_the_underdog_bonus(foe, bonus):
    assert Table(ben={**ON_PAPER, "rating": foe}).fight().member("Otto").xp == 9 + bonus


def advance(faces, *follow_up, roster=ROSTER, holds=""):
    table = Table({"roster": roster}, holds=holds).roll("advance/Ada/uwe", faces).roll("follow-up/Ada/uwe", *follow_up)
    return table.fight("OUT nobody | KILLS Uwe", bens="OUT Eyes")


@pytest.mark.parametrize(
    ("faces", "die", "stat"), [(33, 3, "S"), (33, 4, "A"), (44, 1, "I"), (44, 6, "Ld"), (45, 4, "T")]
)
def test_a_heros_advance(faces, die, stat):
    assert advance(faces, die).member("Uwe").advances == (stat,)


def test_a_choice_of_stat_has_a_default_and_a_skill_keeps_until_it_is_named():
    table = advance(34)
    table.say("Ada", "SCELGO 1 AB")
    assert (table.member("Uwe").profile["BS"], advance(34).end_turn().member("Uwe").profile["WS"]) == (3, 3)
    table = advance(56).end_turn().end_turn()
    table.say("Ada", "abilità Uwe: Tiro Rapido")
    assert table.member("Uwe").skills == ("Tiro Rapido",)
    assert "No advance" in table.refused("Ada", "SKILL Uwe: Dodge")


def test_a_capped_stat_gives_way_to_the_other_and_then_to_any():
    assert advance(33, 1, roster=ROSTER.replace("Youngblood", "Youngblood: S4")).member("Uwe").profile["A"] == 2
    table = advance(33, roster=ROSTER.replace("Youngblood", "Youngblood: S4 A4"))
    assert "not one of the answers" in table.refused("Ada", "CHOOSE 1 M")
    table.say("Ada", "CHOOSE 1 W")
    assert table.member("Uwe").profile["W"] == 2


def test_l49_the_clock_tower_rerolls_one_advance_die():
    table = advance(56, 1, holds=5).roll("reroll/Ada", 1)
    table.say("Ada", "CHOOSE 1 Uwe 6")
    assert (table.member("Uwe").advances, table.member("Uwe").owed_skills) == (("S",), 0)


def test_a_henchman_is_promoted_and_the_rest_reroll_past_promotions_and_repeats():
    table = Table({"roster": ROSTER.replace("shield", "shield; xp 4; I4")})
    table.roll("advance/Ada/the-lads", 55, 66, 12, 44).roll("advance/Ada/the-lads-b", 11).fight()
    hero, lads = table.member("The Lads B"), table.member("The Lads")
    assert (hero.role, hero.xp, hero.owed_skills, lads.count, lads.advances) == ("hero", 5, 1, 2, ("I", "A"))
    table.say("Ada", "RENAME The Lads B: Max")
    assert table.gear("Max") == ["dagger", "shield", "spear"]


def explore(faces, *dice, holds="", ada=None, **more):
    """Ada has one hero fewer than the dice, and wins."""
    heroes = "".join(f"HERO Lad {name}, Warrior\n" for name in "XYZ"[: max(0, len(str(faces)) - 4 - ("6" in holds))])
    ada = {"roster": ROSTER + heroes, **(ada or {})}
    return Table(ada, holds=holds, **more).roll("exploration/Ada", faces).roll("location/Ada", *dice).fight()


@pytest.mark.parametrize(
    ("faces", "dice", "gold", "shards", "stash"),
    [
        (2213, [1], 1, 2, ["lucky-charm"]),
        (3312, [5], 0, 2, ["sword"]),
        (5566, [4], 4, 4, []),
        (1112, [44, 1234], 10, 1, []),
        (1112, [45, 2], 2, 1, []),
        (2221, [4, 3], 0, 2, ["halberd", "halberd"]),
        (3333, [126], 9, 3, []),
        (44444, [23], 25, 4, []),
        (44444, [22], 0, 4, ["freetraders-token"]),
        (666666, [5], 0, 7, ["att-la-s-plate-mail"]),
    ],
)
def test_locations(faces, dice, gold, shards, stash):
    table = explore(faces, *dice)
    assert (table.ada.gold - 200, table.ada.shards, table.gear()) == (gold, shards, stash)


@pytest.mark.parametrize("ada", [{}, RISEN], ids=["mercenaries", "undead"])
def test_each_of_the_30_locations_runs_to_its_end(ada):
    found = set()
    for key in (str(face) * count for count in range(2, 7) for face in range(1, 7)):
        others = [str(face) for face in range(1, 7) if str(face) not in key][: max(0, 4 - len(key))]
        more = "".join(f"HERO Lad {name}, {'Dreg' if ada else 'Warrior'}\n" for name in "XYZ"[: max(0, len(key) - 4)])
        table = Table(players={"Ada": {**ada, "roster": ada.get("roster", ROSTER) + more}, "Ben": ON_PAPER})
        table.roll("exploration/Ada", key + "".join(others)).fight().end_turn()
        found |= {line for line in table.story.splitlines() if "comes upon" in line}
    assert len(found) == 30


def test_locations_that_ask():
    table = explore(1123, 4)
    table.say("Ada", "CHOOSE 1 Uwe")
    assert (table.ada.shards, table.member("Uwe").misses) == (2, 1)
    assert explore(555555).end_turn().ada.gold == 300
    assert explore(4412, ada=RISEN).member("Zombie").count == 1


def test_l48_an_extra_die_an_extra_shard_and_the_most_gold():
    assert explore(12456, holds="6").ada.shards == 4
    assert explore(1234, holds="12").ada.shards == 3
    assert explore(3333, 111, holds="28").ada.gold == 218


def test_l49_the_town_hall_changes_a_die_and_shopping_waits_for_it():
    table = Table(holds=4).roll("exploration/Ada", 1235).fight("OUT nobody | SELL shards")
    assert (table.ada.shards, table.ada.gold) == (0, 200)
    table.say("Ada", "CHOOSE 1 5 > 6")
    # 12 on the dice is 3 shards, which fetch 65 gc for eight warriors.
    assert (table.ada.shards, table.ada.gold) == (0, 265)


def test_l49_the_crater_takes_a_hero_on_2_and_gives_chaos_the_most_shards():
    table = explore(6612, 2, holds="37")
    table.say("Ada", "CHOOSE 1 crater")
    table.say("Ada", "CHOOSE 2 Uwe")
    assert table.member("Uwe") is None
    cult = {"type": "cult-of-the-possessed", "roster": "HERO Hans, Magister\nHERO Otto, Mutant\nHERO Uwe, Mutant"}
    table = explore(6612, 3, holds="37", ada=cult)
    table.say("Ada", "CHOOSE 1 crater | CHOOSE 2 Uwe")
    assert table.ada.shards == 3 + 7


def test_l36_the_cartographers_tip_rerolls_a_die_once():
    table = Table().roll("cartographer/Ada", 1).visit("cartographer")
    table.roll("exploration/Ada", 1234).roll("reroll/Ada", 6).fight().say("Ada", "CHOOSE 1 reroll 1")
    assert (table.ada.shards, table.ada.tokens) == (3, [])


def test_l62_special_items_are_found_after_a_battle_and_never_by_the_explore_action():
    tables = {"special-items.csv": [{"name": "Old key", "found_at": "66"}]}
    assert explore(6612, tables=tables).gear() == ["old-key"]
    table = Table({"roster": ROSTER + "HERO Max, Champion"}, tables=tables).roll("exploration/Ada", 66)
    table.say("Ada", "DESTINATION N | ACTION explore")
    assert (table.resolve().ada.gold, table.gear()) == (203, [])


def test_l57_the_lucky_find_and_the_plague():
    table = Table().roll("random-model/Ada", 2).roll("injury/Ada/otto", 45).fight("OUT Otto", event=16)
    # Each rolls 1 + 2 + 3 for two shards; Ben gains his own lot's shard and Otto's.
    assert (table.ada.shards, table.ben.shards) == (2, 4)
    table = Table().roll("follow-up/Ada/the-lads", 1, 2).roll("follow-up/Ada/otto", 5)
    table.fight("OUT nobody | TOUCHED Otto, 2 The Lads", event=53).end_turn()
    assert (table.member("The Lads").count, table.member("The Lads").sick, table.member("Otto").is_fit) == (2, 1, False)
    assert table.end_turn().member("Otto").is_fit
    assert "no plague carriers" in Table().meet().refused("Ada", "TOUCHED Otto")


def test_l59_the_hounds_kill_outright_and_the_pedlar_sells_to_the_winner():
    assert Table().fight("OUT Otto | SLAIN Otto", event=35).member("Otto") is None
    table = Table().roll("pedlar/Ada", 3).fight(event=65)
    assert (table.spent("BUY 3 pistols"), table.gear()) == (14, ["pistol", "pistol"])
    assert Table().fight(winner="Ben", event=65).spent("BUY sword") == 10


def test_nothing_is_rolled_until_the_result_stands_and_both_sides_have_reported():
    table = Table().meet()
    table.say("Ada", "WINNER Ada | OUT Otto | SHARDS 2")
    assert table.member("Hans").xp == 20
    assert "need to know who went out" in table.say("Ben", "AGREE")
    assert (table.member("Hans").xp, table.member("Hans", "Ben").xp) == (20, 20)
    table.say("Ben", "OUT nobody")
    assert (table.member("Hans").xp, table.member("Hans", "Ben").xp) == (22, 21)
    assert "already rolled" in table.refused("Ada", "OUT nobody")


def test_an_annulled_battle_rolls_nothing_and_drops_its_shopping():
    table = Table().meet()
    table.say("Ada", "WINNER Ada | OUT Otto | BUY sword")
    table.gm("ANNUL Ada")
    assert (table.state.turn.number, table.ada.gold, table.member("Hans").xp) == (2, 200, 20)
    assert "No market opened" in table.story


def test_loot_under_its_own_words_survives_a_loot_line():
    table = Table().fight("GOLD +7 | SHARDS 1 | OUT nobody | LOOT sword")
    assert (table.ada.gold, table.ada.shards, table.gear()) == (207, 1 + 2, ["sword"])


def test_the_roster_marks_what_this_turn_changed_and_forgets_it_the_next():
    def otto(table):
        sheet, *_ = GAME.documents(table.state, "Ada", "roster")
        return next(member for member in sheet.view["roster"]["members"] if member["name"] == "Otto")

    table = hurt(22)
    table.say("Ada", "BUY helmet FOR Otto")
    marked = [entry["label"]["en"] for one in otto(table)["lists"] for entry in one["entries"] if entry["changed"]]
    assert (marked, otto(table)["xp_change"]) == (["Helmet", "Leg wound"], 1)
    assert [stat["changed"] for stat in otto(table)["profile"]] == [True, *[False] * 8]
    assert not any(stat["changed"] for stat in otto(table.end_turn())["profile"])
