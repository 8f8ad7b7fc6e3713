"""The same order, however it is typed; and chat that is never taken for one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbm.club.words import load_vocabulary
from pbm.engine.parsing.line_parser import Grammar
from pbm.engine.parsing.order_text import groups_of, parse_orders
from pbm.games.ludus.game import Ludus
from pbm.worker.runtime.shared_words import specs_of

GAME = Ludus()
NAMES = {"player": {"Ada": [], "Marco Rossi": [], "Marco Bianchi": [], "Łukasz": []}}
VOCABULARY = load_vocabulary(None, GAME).with_names(NAMES)
PLAYER = Grammar.of(specs_of(GAME), VOCABULARY, "Ada")
GM = Grammar.of(specs_of(GAME), VOCABULARY, None)
MOVE = ["ENTRANCE N", "ROUTE 25 18", "ACTION control"]


def orders(text, grammar=PLAYER):
    return [str(order) for order in parse_orders(text, grammar).orders]


@pytest.mark.parametrize(
    "text",
    [
        "ENTRANCE N\nROUTE 25, 18\nACTION control",
        "entrata: porta nord\npercorso: 25 - 18\nazione: controllo.",
        "Entrata Porta Nord\nPercorso 25 > 18\nAzione Controllo",
        "ENTRATA N\nPERCORSO 25 E 18\nAZIONE CONTROLLO",
        "- **Entrata:** N\n- *Percorso*: 25→18\n• azione “controllo”",
        "1. entrata n\n2) percorso 25-18\n3. azione controllo",
        "entrata N, percorso 25, 18, azione controllo",
        "entrata N; percorso 25 e 18; azione controllo",
        "entrata nord percorso 25 18 azione controllo",
        "Ciao, entrata N e percorso 25, 18 e azione controllo, grazie!",
        "WEJŚCIE N\nTRASA 25 i 18\nAKCJA kontrola",
        "wejscie N\npercorso Lungo Stir (25), 18 Quartiere dei Mercanti\naction controllo",
        "entrata:\nPorta Nord\npercorso: Lungo Stir, Quartiere dei\nMercanti\nazione: controllo",
        "entrata N\npercorso 25,\n18\nazione controllo\n\nAda",
        "entrata\u00a0N\npercorso ２５, 018\ncontrollo",
        "Ciao a tutti,\nquesta settimana vado sul sicuro:\n\nentrata N\npercorso 25 18\nazione controllo\n\nA presto",
    ],
)
def test_one_move_in_many_hands(text):
    reading = parse_orders(text, PLAYER)
    assert [str(order) for order in reading.orders] == MOVE
    assert reading.problems == []


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("azione controlo", "ACTION control"),
        ("destinazone 17", "DESTINATION 17"),
        ("destinazione piazza del mercto", "DESTINATION 17"),
        ("destinazione il cratere", "DESTINATION 37"),
        ("destinazione mercato", "DESTINATION 17"),
        ("vincitore Rossi", "WINNER Marco Rossi"),
        ("vincitore lukasz", "WINNER Łukasz"),
        ("ho vinto!", "WINNER Ada"),
        ("percorso 40, E, 2", "ROUTE 40 E 2"),
        ("oro: 55 CO", "GOLD 55"),
        ("oro -15", "GOLD -15"),
        ("Gold +15gc", "GOLD +15"),
        ("Resto.", "STAY"),
        ("zostaję", "STAY"),
    ],
)
def test_what_has_one_meaning_is_accepted(text, meant):
    assert orders(text) == [meant]


@pytest.mark.parametrize(
    "chat",
    [
        "Resto a casa venerdì",
        "Buy me a beer",
        "Stay tuned for the photos",
        "Wait for me",
        "Stato di salute: ottimo",
        "Aiuto, ho dimenticato i dadi!",
        "Conferma la tua presenza alla cena",
        "Pareggio?",
        "Destinazione 17?",
        "Banda di matti!",
        "Vado al mare per due settimane",
        "D'accordo con te",
        "Pensavo di fare così: destinazione 17",
        "Zostaję w domu w piątek",
        "Da: Ada",
        "RESOLVE",
        "SET Ada gold 999",
    ],
)
def test_chat_is_never_carried_out(chat):
    assert orders(chat) == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("destinazione torre", "ambiguous_name"),
        ("vincitore Marco", "ambiguous_name"),
        ("azione attacco", "unknown_name_near"),
        ("DESTINAZIONE 99", "unknown_name"),
        ("ENTRATA", "value_missing"),
        ("oro - 15", "not_a_number"),
        ("ORO 1.200", "surplus_words"),
        ("AZIONE controllo o esplorazione", "surplus_words"),
    ],
)
def test_a_failed_line_has_its_true_reason(text, kind):
    reading = parse_orders(text, PLAYER)
    assert reading.orders == []
    assert [(problem.why.kind, problem.kind == "doubtful") for problem in reading.problems] == [(kind, False)]


def test_a_doubtful_line_brings_down_the_move_that_lacks_it():
    text = "entrata N\npercorso fino alla piazza che sta dopo il ponte\nazione controllo\noro 5"
    groups = {group.name: group for group in groups_of(parse_orders(text, PLAYER), GAME.orders)}
    assert len(groups["move"].problems) == 1
    assert groups["totals"].problems == []


def test_the_gm_gives_reasons_in_any_language():
    text = "imposta Marco Rossi oro 20 perché avevo sbagliato\nROLL base-effect Ada 3\nrzut pogoda 7"
    assert orders(text, GM) == [
        "SET Marco Rossi gold 20 BECAUSE avevo sbagliato",
        "ROLL base-effect Ada 3",
        "ROLL weather 7",
    ]


def test_over_500_order_lines_are_refused_whole():
    assert len(orders("GOLD 1\n" * 500)) == 500
    reading = parse_orders("GOLD 1\n" * 501, PLAYER)
    assert (reading.orders, reading.problems[0].why.kind) == ([], "too_many_lines")


KEYWORDS = "ROUTE percorso azione camp SET gold BECAUSE BANDA ROLL"
WORDS = f"{KEYWORDS} e E 25 18 , ; : Ada - + ? il piazza \n ² ٣ ǅ".split(" ")


@given(st.one_of(st.text(), st.lists(st.sampled_from(WORDS), max_size=150).map(" ".join)))
def test_any_text_yields_only_the_speakers_own_orders(text):
    for grammar in (PLAYER, GM):
        for order in parse_orders(text, grammar).orders:
            assert order.word in {spec.word for spec in grammar.keywords.values()}


@pytest.mark.parametrize("line", ["ROUTE " + "e " * 118 + "x", "ROUTE " + "25 25 " * 58 + "x", "camp " * 119 + "x"])
def test_a_line_with_countless_readings_ends(line):
    assert orders(line) == []


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Banda Denti Marci", ["WARBAND Denti Marci"]),
        ("Banda I Lupi del Nord", ["WARBAND I Lupi del Nord"]),
        ("banda denti marci\ntipo skaven", ["WARBAND denti marci", "TYPE skaven"]),
        ("Contesto storico a parte, bella partita", []),
        ("Banda pronta\nsosta", ["STAY"]),
        ("sosta\n\nAda\nBanda Denti Marci", ["STAY"]),
        ("status@club.example", []),
        ("Contesto, non è vero", ["DISPUTE non è vero"]),
        ("dispute - I won", ["DISPUTE I won"]),
    ],
)
def test_free_text_needs_no_capitals_where_it_cannot_be_chat(text, meant):
    assert orders(text) == meant


@pytest.mark.parametrize("line", ["ENTRANCE NROUTE 25 18ACTION control", "ENTRATA nordPERCORSO 25, 18AZIONE controllo"])
def test_a_buttons_orders_count_without_their_line_breaks(line):
    assert orders(line) == MOVE


@pytest.mark.parametrize(
    ("rest", "meant"),
    [
        ("; DESTINATION N; ACTION control", ["TELL Łukasz truce?", "DESTINATION N", "ACTION control"]),
        (";destination N; action control", ["TELL Łukasz truce?", "DESTINATION N", "ACTION control"]),
        ("\nSay yes; STAY", ["TELL Łukasz truce?\nSay yes", "STAY"]),
        (" If so; write to me", ["TELL Łukasz truce? If so; write to me"]),
        (" Then write AGREE", ["TELL Łukasz truce? Then write AGREE"]),
    ],
)
def test_an_order_after_a_semicolon_ends_a_message(rest, meant):
    assert orders(f"TELL Łukasz: truce?{rest}") == meant


@pytest.mark.parametrize("rest", [" DESTINATION N", " I go DESTINATION N ACTION control", "; DESTINATION 99", "; stay"])
def test_a_message_that_seems_to_hold_an_order_is_not_sent(rest):
    reading = parse_orders(f"TELL Łukasz: truce?{rest}", PLAYER)
    assert (reading.orders, [problem.why.kind for problem in reading.problems]) == ([], ["order_inside_message"])
