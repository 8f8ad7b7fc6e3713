"""The orders and questions that are read by their patterns alone, each in a campaign that asks for it."""

import tomllib
from pathlib import Path

import pytest

from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.inbound.order_rules import OrderMail
from pbm.worker.runtime.open_club import open_readonly
from tests.support import situations
from tests.support.harness import GM, NAME

CASES = tomllib.loads(Path(__file__).with_name("rarer_sentences.toml").read_text(encoding="utf-8"))
CAST = situations.Cast("Ola", "Bartek", "Sara", ("Hans", "Rolf", "Egon"), ("Rats", "Hawks"))


def battle_is_over(club, before, out="nobody", rivals_out="nobody"):
    situations.ludus_report(club, CAST)
    club.do(f"SET Bartek Rolf name Kurt\n{before}")
    club.do(f"WINNER Ola\nOUT {out}", "Ola")
    club.do(f"AGREE\nOUT {rivals_out}", "Bartek")


def in_camp(club):
    situations._ludus(club, CAST)
    club.do("SET Ola Hans injuries leg wound, chest wound\nSET Ola stash helmet")


def market(club):
    battle_is_over(club, "ROLL exploration Ola 1 2 4 6\nSET Ola stash helmet")


def captives(club):
    rolls = "ROLL injury Bartek Kurt 61\nROLL injury Ola Rolf 61\nROLL injury Ola Egon 65"
    battle_is_over(club, f"{rolls}\nROLL exploration Ola 1 1", "Rolf, Egon", "Kurt")
    club.do("CHOOSE ransom 20", "Bartek")


def captor(club, kind):
    players = [{"name": "Ola", "type": kind, "rating": 100, "heroes": 3}, {"name": "Bartek", "type": "reiklanders"}]
    club.prepare([{**player, "gold": 200, "camp": 30, "base": 6} for player in players])
    club.write(f"campaigns/{NAME}/rosters/Bartek.txt", CAST.roster)
    club.open().battle().do("ROLL injury Bartek Rolf 61")
    club.do("WINNER Ola", "Ola")
    club.do("AGREE\nOUT Rolf", "Bartek")


def with_roster(club, kind, roster, base=6):
    players = [{"name": "Ola", "type": kind, "base": base}, {"name": "Bartek", "type": "reiklanders"}]
    club.prepare([{"gold": 200, "camp": 30, "base": 6, **player} for player in players])
    club.write(f"campaigns/{NAME}/rosters/Ola.txt", roster)
    club.write(f"campaigns/{NAME}/rosters/Bartek.txt", CAST.roster)
    return club.open()


def successor(club):
    with_roster(club, "sisters-of-sigmar", "HERO Berta, Matriarch\nHERO Hilda, Augur\nGROUP Owls, 3 Novice").battle()
    club.do("SET Ola Hilda xp 1\nROLL injury Ola Berta 11\nROLL exploration Ola 1 2")
    club.do("WINNER Bartek\nOUT Berta", "Ola")
    club.do("AGREE\nOUT nobody", "Bartek")


def awakening(club):
    with_roster(club, "undead", "HERO Vlad, Vampire\nHERO Igor, Necromancer\nGROUP Rats, 3 Zombie").battle()
    club.do("SET Ola Igor spells Spell of Awakening\nROLL injury Bartek Rolf 11\nROLL exploration Ola 1 2 4")
    club.do("WINNER Ola\nOUT nobody", "Ola")
    club.do("AGREE\nOUT Rolf", "Bartek")


def stayed_at_base(club, base):
    with_roster(club, "reiklanders", f"{CAST.roster}GROUP Owls, 1 Swordsman", base)
    club.do("ROLL base-effect Ola 5")
    club.do("STAY", "Ola")
    club.do("RESOLVE")


def pit(club):
    with_roster(club, "reiklanders", CAST.roster).do("SET Ola camp 1")
    club.do("STAY\nVISIT pit\nPATIENT Hans", "Ola")
    club.do("RESOLVE")


def advance(club):
    before = "SET Ola footholds 5 2\nSET Ola Egon xp 1\nROLL advance Ola Egon 2 5"
    battle_is_over(club, before)


def caster(club):
    battle_is_over(
        club, "SET Ola hireling Merlin, Warlock\nSET Ola Merlin skills to name 1\nSET Ola Hans skills to name 1"
    )


def offer(club):
    situations._ludus(club, CAST, on_paper=True)
    club.do("SET Ola rating 50\nROLL event 11\nRESOLVE")


def executioner(club):
    situations.ludus_paper_report(club, CAST)
    club.do("SET Ola footholds 10 2")


def gm_of_ludus(club):
    situations.ludus_gm(club, CAST)
    club.do("SET Bartek shards 2")
    club.post("Piotr", "JOIN Piotr", subject=NAME)


def reaction(club):
    players = [{"name": name, "writer": writer} for name, writer in (("Ola", "Kafka"), ("Bartek", "Dante"))]
    club.start([*players, {"name": "Sara", "writer": "Poe"}], game="dream-masters")
    club.do("SET Ola hand H2\nSET Sara hand none\nSET Sara memories M1\nSET Bartek fragments 4\nSET Sara fragments 2")
    club.do("ROLL attack Bartek 10")
    club.do("DRAW", "Ola")
    club.do("ATTACK Sara", "Bartek")


def duel(club):
    situations.dream_masters_turn(club, CAST)
    club.do("SET land L6")
    club.do("EXPLORE", "Ola")


def prize(club):
    reaction(club)
    club.do("PASS", "Ola")


MOMENTS = {
    "in-camp": ("Ola", in_camp),
    "report": ("Ola", lambda club: situations.ludus_report(club, CAST)),
    "market": ("Ola", market),
    "captives": ("Ola", captives),
    "undead-captor": ("Ola", lambda club: captor(club, "undead")),
    "possessed-captor": ("Ola", lambda club: captor(club, "possessed")),
    "dice": (
        "Ola",
        lambda club: battle_is_over(club, "SET Ola conditions reroll, nudge\nROLL exploration Ola 1 2 4 6"),
    ),
    "advance": ("Ola", advance),
    "successor": ("Ola", successor),
    "awakening": ("Ola", awakening),
    "free-hero": ("Ola", lambda club: stayed_at_base(club, 2)),
    "free-hireling": ("Ola", lambda club: battle_is_over(club, "ROLL exploration Ola 1 6 6 6")),
    "reinforcement": ("Ola", lambda club: stayed_at_base(club, 6)),
    "caster": ("Ola", caster),
    "offer": ("Ola", offer),
    "executioner": ("Ola", executioner),
    "gm-of-ludus": (GM, gm_of_ludus),
    "territories": ("Ola", lambda club: situations.territories_move(club, CAST)),
    "gm-of-territories": (GM, lambda club: situations.territories_report(club, CAST)),
    "cards": ("Ola", lambda club: situations.dream_masters_turn(club, CAST)),
    "gm-of-cards": (GM, lambda club: situations.dream_masters_turn(club, CAST)),
    "reaction": ("Ola", reaction),
    "prize": ("Bartek", prize),
    "duel": ("Ola", duel),
    "crater": ("Ola", lambda club: battle_is_over(club, "SET Ola footholds 37 2\nROLL exploration Ola 2 2 4 6")),
    "pit": ("Ola", pit),
}


def understood(club, who, texts):
    """For each mail, what pbm would do at once, then its first reading, and then what it would refuse."""
    with open_readonly(club.home) as worker:
        worker.now = club.now
        for text in texts:
            inbound = InboundMail(worker, club.letter(who, text))
            (extracted,) = inbound.extractions
            found = OrderMail(inbound.referee(extracted.seat.campaign_id), inbound, extracted, club.now).sentences
            orders = [*found.orders.orders, *(one for reading in found.readings[:1] for one in reading)]
            refused = (f"refused {one} ({why.why.kind})" for reading, why in found.refused for one in reading)
            yield text, "; ".join([*map(str, orders), *refused])


@pytest.mark.parametrize("moment", CASES)
def test_each_sentence_gives_its_order_and_chat_gives_none(club, moment):
    who, bring_about = MOMENTS[moment]
    bring_about(club)
    club.tick()
    wanted = {text: orders for orders, texts in CASES[moment].items() for text in texts}
    assert dict(understood(club, who, wanted)) == wanted


def test_a_reading_that_cannot_be_taken_back_warns_before_it_is_confirmed(club):
    club.start()
    assert "is the campaign's last" in club.ask(GM, "this is the last turn").text
    assert "tell everybody that you have seen them" in club.ask(GM, "show me a preview").text
    assert "ends the campaign now" in club.ask(GM, "let's end the campaign now").text
    assert "takes Ben out of the campaign for good" in club.ask(GM, "take Ben out of the campaign").text
    assert "takes you out of the campaign for good" in club.ask("Ada", "Sorry, I have to leave the campaign").text
    assert list(club.status()["players"]) == ["Ada", "Ben", "Cat"]
    club.ask("Ada", "yes")
    assert club.status()["waiting_for"] == ["Ben", "Cat"]


def test_one_yes_approves_all_that_a_sentence_names(club):
    gm_of_ludus(club)
    club.ask(GM, "I approve Dan and Piotr")
    club.ask(GM, "yes")
    assert {"Dan", "Piotr"} <= set(club.status()["players"])


def test_a_new_hero_is_said_back_in_his_owners_language_and_joins_with_his_gear(club):
    market(club.in_italian())
    proposal = club.ask("Ola", "arruolo un campione di nome Fritz con una spada")
    assert "RECLUTA Fritz, Campione: Spada" in proposal.text
    club.ask("Ola", "sì")
    assert "Fritz" in club.ask("Ola", "RINOMINA Fritz: Max").text
    assert "Max" in club.latest("Ola").text


def test_an_answer_is_said_back_with_its_question(club):
    captives(club.in_italian())
    proposal = club.ask("Ola", "pago il riscatto e mando Hans nel pozzo").text
    assert "Così rispondi alla domanda 4: Bartek" in proposal
    assert "Così rispondi alla domanda 2:" in proposal
    assert "ASSEGNA spada DA Hans PER scorta" in club.ask("Ola", "metti la spada di Hans nella scorta").text
    club.ask("Ola", "sì")
    assert "Nella scorta: Spada" in club.latest("Ola").text


def test_a_plain_yes_to_a_question_is_said_back_and_then_answers_it(club):
    awakening(club)
    assert "This answers question 1: The enemy hero Rolf is dead" in club.ask("Ola", "yes please").text
    assert "Rolf (Awakened" in club.ask("Ola", "yes").text


@pytest.mark.parametrize(
    ("text", "said_back", "name"),
    [
        ("prendo un campione", "SCELGO Campione", "Campione"),
        ("prendo un campione di nome Fritz", "SCELGO Campione: Fritz", "Fritz"),
    ],
)
def test_a_free_hero_is_said_back_and_named_in_his_owners_language(club, text, said_back, name):
    stayed_at_base(club.in_italian(), 2)
    assert f"«{said_back}»" in club.ask("Ola", text).text
    club.ask("Ola", "sì")
    assert f"- {name} (Campione)" in club.ask("Bartek", "SCHEDA Ola").text
