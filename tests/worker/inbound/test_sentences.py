"""Plain sentences are said back, and act only once their writer agrees."""

import json

import pytest

from pbm.worker.commands.check import check
from tests.support.harness import GM, MOVE
from tests.support.links import links, tap
from tests.support.situations import bring_about

CHAT = "What a week it has been at work. The boiler broke again, and my sister is coming to stay with her dog. "


def has_moved(club, player="Ada"):
    return player not in club.status()["waiting_for"]


def footholds_after_the_turn(club):
    club.do("RESOLVE")
    return club.player("Ada")["footholds"]


@pytest.mark.parametrize("yes", ["yes", "Ok, thanks!", "sì", "Tak\nAda"])
def test_a_reading_is_said_back_with_its_cost_and_a_plain_yes_confirms_it(club, yes):
    proposal = club.start().ask("Ada", "Hi! We'll grab the north gate this time.\nAda")
    assert "I understood this: “DESTINATION N; ACTION control”" in proposal.text
    assert "North Gate (N)" in proposal.text
    assert "20 gc" in proposal.text
    assert not has_moved(club)
    assert club.ask("Ada", yes).subject.startswith("Orders received")
    assert footholds_after_the_turn(club) == {"30": 1, "N": 1}


@pytest.mark.parametrize("reply", ["no", "Thanks", "yes?", "yes and no"])
def test_no_other_reply_confirms_it(club, reply):
    club.start().ask("Ada", "we take the north gate")
    club.mails_after("Ada", reply)
    assert not has_moved(club)
    assert club.query("SELECT status FROM held") == [("cancelled" if reply == "no" else "open",)]


def test_a_tap_confirms_it(club):
    proposal = club.start().ask("Ada", "we take the north gate")
    tap(club, proposal, "CONFIRM 1")
    assert has_moved(club)


def test_a_reading_that_is_never_confirmed_is_named_in_the_reminder_and_never_acts(club):
    club.start().ask("Ada", "we take the north gate")
    club.tick(days=5, hours=1)
    reminder = club.latest("Ada")
    assert "I understood “DESTINATION N; ACTION control” from your mail" in reminder.text
    assert "CONFIRM 1" in links(reminder)
    assert not club.attempt("APPROVE Ada")[1]
    assert not any("Ada" in mail.text and "APPROVE" in mail.text for mail in club.sent(GM))
    club.tick(days=3)
    assert "N" not in club.player("Ada")["footholds"]


def test_a_yes_to_the_opponents_report_does_not_confirm_an_older_reading_that_the_mail_names(club):
    club.start().battle().ask("Ben", "we thrashed Ada in the end")
    club.ask("Ada", "WINNER Ada")
    assert "I understood “WINNER Ben” from your mail" in club.latest("Ben").text
    assert "I understood this: “AGREE”" in club.ask("Ben", "yes, that's right").text
    club.ask("Ben", "yes")
    club.do("RESOLVE")
    assert club.player("Ada")["footholds"]["N"] == 1


def test_a_plain_yes_to_the_reminder_confirms_it(club):
    club.start().ask("Ada", "we take the north gate")
    club.tick(days=5, hours=1)
    club.ask("Ada", "yes")
    assert has_moved(club)


@pytest.mark.parametrize("place", ["North Gate (N)", "N, the North Gate"])
def test_a_name_beside_its_code_is_one_place(club, place):
    proposal = club.start().ask("Ada", f"We head for {place}, to plant our flag there.")
    assert "I understood this: “DESTINATION N; ACTION control”" in proposal.text


def test_it_counts_from_the_first_mails_arrival(club):
    club.start().tick(days=6, hours=23)
    proposal = club.ask("Ada", "we take the north gate")
    club.tick(hours=2)
    club.mails_after("Ada", "yes", to=proposal)
    club.tick(hours=11)
    assert "N" in club.player("Ada")["footholds"]


@pytest.mark.parametrize("reply", ["controllo", "ce la prendiamo", "1", "AZIONE controllo"])
def test_where_a_part_is_missing_that_part_alone_answers(club, reply):
    asked = club.in_italian().start().ask("Ada", "stavolta andiamo alla porta nord")
    assert {"DESTINAZIONE N; AZIONE controllo", "DESTINAZIONE N; AZIONE esplorazione"} <= set(links(asked))
    club.ask("Ada", reply)
    assert club.query("SELECT status FROM held ORDER BY id") == [("confirmed",), ("cancelled",)]
    assert footholds_after_the_turn(club) == {"30": 1, "N": 1}


def test_a_yes_to_several_readings_asks_again(club):
    club.start().ask("Ada", "we head for the north gate")
    assert "I am not sure which you mean" in club.ask("Ada", "yes").text
    assert not has_moved(club)


@pytest.mark.parametrize("reply", ["no, we want to explore it", "ACTION explore"])
def test_a_reply_may_change_one_part_of_a_reading(club, reply):
    club.start().ask("Ada", "we take the north gate")
    assert "I understood this: “DESTINATION N; ACTION explore”" in club.ask("Ada", reply).text
    assert club.query("SELECT status FROM held ORDER BY id") == [("cancelled",), ("open",)]


def test_exact_orders_act_at_once_whatever_the_chat_around_them_says(club):
    receipt = club.start().ask("Ada", f"{MOVE}\nI nearly went for the north breach")
    assert (has_moved(club), "I understood" in receipt.text) == (True, False)
    assert "nobody else has seen it" in receipt.text


def test_a_clear_move_that_is_not_legal_gets_the_reason_and_the_nearest_moves(club):
    refused = club.start().ask("Ada", "we're going to take the Raven Tower")
    assert "I understood “DESTINATION 26; ACTION control”, but that cannot be done" in refused.text
    assert "You could write" in refused.text
    assert len(club.sent(GM)) == 1


@pytest.mark.parametrize(
    ("situation", "language", "text", "orders"),
    [
        ("ludus-move", "it", "ci prendiamo l'Anfiteatro", "DESTINATION 29; ACTION control"),
        ("ludus-move", "it", "questa volta non usciamo", "STAY"),
        ("ludus-move", "it", "commercio al 18, entrando da nord", "ENTRANCE N; DESTINATION 18; ACTION trade"),
        ("ludus-move", "it", "niente Aringa, meglio esplorare la Torre del Corvo", "DESTINATION 26; ACTION explore"),
        ("ludus-move", "it", "quanto costa passare dal ponte?", ""),
        ("ludus-move", "it", "ieri Marco era al 13", ""),
        ("ludus-move", "it", "ci vediamo il 18 alle 21", ""),
        ("ludus-report", "it", "Marco mi ha stracciato", "WINNER Marco"),
        ("ludus-report", "it", "le ho prese, persi Hans e tre spadaccini", "WINNER Marco; OUT Hans, 3 Spadaccini"),
        ("ludus-report", "it", "tutti salvi", "OUT nobody"),
        ("ludus-report", "it", "a Marco propongo venerdì alle 21", "MEET 2026-03-06 21:00"),
        ("ludus-report", "pl", "wygrałam z Bartkiem", "WINNER Ola"),
        ("ludus-market", "it", "prendo uno scudo per Hans e vendo la malapietra", "BUY 1 shield FOR Hans; SELL shards"),
        ("ludus-roster", "it", "Capitano Hans - spada, pistola", "HERO Hans, Mercenary Captain: Sword, Pistol"),
        ("ludus-gm", "it", "sposta la scadenza a martedì", "DEADLINE 2026-03-17"),
        ("ludus-move", "it", "esploriamo l'anfi", "DESTINATION 29; ACTION explore"),
        ("ludus-report", "en", "how about friday at 8?", "MEET 2026-03-06 20:00"),
        ("ludus-market", "it", "un elmo sia a Hans che a Ottone", "BUY 1 helmet FOR Hans; BUY helmet FOR Ottone"),
        ("ludus-paper-report", "it", "in cassa ho duecentoquaranta corone", "GOLD 240"),
        ("dream-masters-turn", "pl", "Atak A2", ""),
        ("territories-move", "pl", "zajmuję C5", "MOVE C5"),
        ("territories-move", "pl", "idę sobie na południowy wschód", "MOVE D4"),
        (
            "ludus-move",
            "en",
            "If it is no trouble, we search the Herring",
            "DESTINATION 13; ACTION explore",
        ),
        ("ludus-move", "it", "Da stasera la banda dorme a Brigandsburg", "CAMP 2"),
        ("ludus-move", "pl", "do kupieckiej na zakupy", "DESTINATION 18; ACTION trade"),
        ("ludus-report", "pl", "wpadły mi 3 spaczenie i 20 koron", "LOOT 3 shards, 20 gc"),
        ("ludus-paper-report", "it", "ho vinto, +35 corone", "WINNER Giulia; GOLD +35"),
        ("ludus-report", "pl", "Bartek, pasuje ci sobota o 17?", "MEET 2026-03-07 17:00"),
        ("dream-masters-turn", "en", "I think I'll play the Metamorphosis", "PLAY H3"),
        ("ludus-market", "en", "two axes please", "BUY 2 axe"),
        ("ludus-gm", "en", "Claire should have two hundred and fifty gold", "SET Claire gold 250"),
        ("dream-masters-turn", "it", "h6 su marco", "PLAY H6 Marco"),
        ("dream-masters-turn", "pl", "no to gram Przemianę", "PLAY H3"),
        ("dream-masters-turn", "pl", "H3\natak Bartek", "PLAY H3; ATTACK Bartek"),
        ("ludus-roster", "en", "We are called the Salt and Iron Company", "WARBAND Salt and Iron Company"),
        ("ludus-roster", "it", "Campione Ugo - spada\nStregaccio Gigi - ascia", "HERO Ugo, Champion: Sword"),
        *(
            pytest.param("ludus-move", "en", f"{CHAT * n}{said} {CHAT * n}", orders, id=f"{orders} in {n} chats")
            for n in (1, 3, 30)
            for said, orders in [("We explore the Raven Tower.", "DESTINATION 26; ACTION explore"), ("", "")]
        ),
    ],
)
def test_what_explain_proposes(pbm, club, monkeypatch, situation, language, text, orders):
    who = bring_about(club, situation, language)
    monkeypatch.setenv("PBM_NOW", club.now.isoformat())
    found = json.loads(pbm("explain", club.write("mail.eml", club.letter(who, text)), "--json"))
    assert ["; ".join(reading) for reading in found["proposed"][:1]] == ([orders] if orders else [])
    assert [one for one in found["orders"] if not one.startswith("INFO")] == []


def test_casualties_wait_for_a_sentence_that_adds_to_them(club):
    bring_about(club, "ludus-claim", "en")
    proposal = club.ask("Ada", "AGREE\nOUT Hans\nOtto killed two of theirs")
    assert "“AGREE; OUT Hans; KILLS Otto 2”" in proposal.text
    assert club.status()["battles"]


@pytest.mark.parametrize(
    ("language", "text", "kind"),
    [
        ("it", "La mia banda è di mercenari del Reikland.", "reiklanders"),
        ("it", "Gioco skaven.", "skaven"),
        ("it", "Sono le Sorelle di Sigmar", "sisters-of-sigmar"),
        ("pl", "Biorę łowców czarownic.", "witch-hunters"),
        ("en", "undead", "undead"),
    ],
)
def test_a_warbands_type_is_read_and_is_no_name_or_hireling(pbm, club, language, text, kind):
    club.configure(f'language = "{language}"')
    club.start([{"name": "Ada"}, {"name": "Ben"}])
    found = json.loads(pbm("explain", club.write("mail.eml", club.letter("Ada", text)), "--json"))
    assert found["proposed"] == [[f"TYPE {kind}"]]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "en",
            "Hi, I play Reiklanders.\nCaptain Hans - sword, pistol\nChampion Otto - axe\nthree warriors with spears",
        ),
        ("en", "TYPE reiklanders\nCaptain Hans - sword, pistol\nChampion Otto - axe\nthree warriors with spears"),
        ("it", "Gioco i Reikland\nCapitano Hans - spada, pistola\nCampione Otto - ascia\n3 guerrieri con lancia"),
        ("pl", "Gram Reiklandem.\nKapitan Hans - miecz, pistolet\nCzempion Otto - topór\n3 wojowników z włóczniami"),
    ],
)
def test_a_roster_is_read_in_the_mail_that_gives_its_type(club, language, text):
    club.configure(f'language = "{language}"')
    proposal = club.start([{"name": "Ada"}, {"name": "Ben"}]).ask("Ada", text).text
    assert ("Warrior" in proposal) == (language == "en")
    assert "First I need" not in proposal
    club.ask("Ada", "ok")
    club.do("APPROVE Ada")
    # Of 500 gc: Hans 60 + 10 + 15, Otto 35 + 5, and 3 × (25 + 10).
    assert club.player("Ada")["gold"] == 270


@pytest.mark.parametrize(
    ("text", "camp"), [("ci accampiamo al Rifugio di Sigmar", "30"), ("noi andiamo alla Fossa Nera", "1")]
)
def test_before_the_first_turn_a_place_is_a_camp(pbm, club, text, camp):
    club.configure('language = "it"')
    club.start([{"name": "Ada", "type": "reiklanders" if camp == "30" else "skaven"}, {"name": "Ben"}])
    found = json.loads(pbm("explain", club.write("mail.eml", club.letter("Ada", text)), "--json"))
    assert found["proposed"] == [[f"CAMP {camp}"]]


def test_a_hero_who_is_to_learn_a_skill_is_not_dismissed(club):
    bring_about(club, "ludus-report", "pl")
    club.do("ROLL advance Ola Wanda 5 6")
    club.do("WINNER Ola\nOUT nobody\nKILLS Wanda", "Ola")
    club.do("AGREE\nOUT Wanda", "Bartek")
    club.tick()
    assert "„UMIEJĘTNOŚĆ Wanda: Unik”" in club.ask("Ola", "Wanda niech się nauczy uniku.").text
    assert "ZWOLNIJ" not in club.ask("Ola", "Wanda bardzo się wyrobiła.").text


def test_a_plain_yes_takes_the_date_that_is_on_offer(club):
    bring_about(club, "ludus-report", "pl")
    club.ask("Ola", "GRAMY sobota 17:00")
    answer = club.ask("Bartek", "Pasuje, do zobaczenia!")
    assert "sobota 7 marca, 17:00" in answer.text
    assert "ZWYCIĘZCA Bartek”." not in answer.text.partition("\n")[0]
    assert not club.query("SELECT id FROM held")


def test_a_question_for_a_person_beside_an_order_is_not_lost(club):
    bring_about(club, "ludus-report", "en")
    club.ask("Ada", "I won. Could somebody bring my dice bag back?")
    club.tick(days=2)
    assert any("bring my dice bag back?" in mail.text for mail in [*club.sent(GM), *club.sent("Ben")])


def test_the_gm_may_write_in_sentences(club):
    club.start()
    before = club.status()["deadline"]
    assert "“EXTEND 2 days”" in club.ask(GM, "Could you give everyone two more days?").text
    assert club.status()["deadline"] == before == "2026-03-09T09:00:00Z"
    club.ask(GM, "yes please")
    assert club.status()["deadline"] == "2026-03-11T09:00:00Z"


def test_a_club_adds_its_own_words(club):
    club.write("mailbox_rules/ludus/sentences.en.toml", '[classes]\ncontrol = ["bagsy"]')
    assert "“DESTINATION N; ACTION control”." in club.start().ask("Ada", "bagsy the north gate").text


def test_a_sentence_that_begins_with_a_keyword_loses_none_of_its_orders(club):
    who = bring_about(club, "ludus-market", "en")
    before = club.query("SELECT count(*) FROM journal")
    proposal = club.ask(who, "Sell two shards and get a halberd for Otto")
    assert "SELL 2 shards; BUY halberd FOR Otto" in proposal.text
    assert club.query("SELECT count(*) FROM journal") == before


def test_a_reading_names_what_it_made_no_order_of(club):
    who = bring_about(club, "ludus-market", "en")
    proposal = club.ask(who, "I will take a helmet for Hans. The wyrdstone is another matter.")
    assert "I made no order of these words: wyrdstone." in proposal.text


def test_the_numbers_of_a_list_are_no_counts(club):
    who = bring_about(club, "ludus-market", "en")
    proposal = club.ask(who, "My list:\n1) a shield for Hans\n2) a helmet for Otto")
    assert "BUY shield FOR Hans; BUY helmet FOR Otto" in proposal.text


def test_a_question_in_a_sentence_is_answered_as_info_is(club):
    answer = club.start().ask("Ada", "How much does a halberd cost?")
    assert "10 gc" in answer.text
    assert not club.query("SELECT id FROM held")


@pytest.mark.parametrize("text", ['[clases]\ngo = ["zoom"]', '[orders]\nSTAY = ["@nothing here"]'])
def test_check_names_a_faulty_sentence_file_of_the_club(club, text):
    club.start()
    path = club.home / "mailbox_rules" / "ludus" / "sentences.en.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    assert [fault.file for result in check(club.home) for fault in result.faults] == [str(path)]
