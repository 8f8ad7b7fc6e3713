"""The players' guide that pbm prints, and sends with each welcome."""

import html
import re

import pypdfium2
import pytest
from typer.testing import CliRunner

from pbm.cli.app import app
from pbm.club.fields import LANGUAGES
from pbm.engine.parsing.line_parser import Grammar
from pbm.engine.parsing.order_text import parse_orders
from pbm.engine.registry import game_names, load_game
from pbm.store.models import Document
from pbm.worker.campaign.referee import Referee, campaign_named
from pbm.worker.commands.guide import print_guide
from pbm.worker.runtime.open_club import open_readonly
from pbm.worker.runtime.shared_words import specs_of
from tests.support.documents import page_text, text_of
from tests.support.harness import GM, NAME, THREE_PLAYERS, Club

PLAYERS = [{"name": "Ada"}, {"name": "Ben"}]
ROSTER_WORDS = ("TYPE", "HERO", "GROUP", "HIRELING", "STASH")
ABOUT_MEMBERS = ("OUT", "KILLS", "LOOT", "XP", "SKILL", "PATIENT", "BUY", "SELL", "RECRUIT", "HIRE", "GIVE")


def printed(club, language=""):
    return text_of(print_guide(club.home, NAME, language).read_bytes())


def examples_read(club, language):
    """Each example of the guide, with what the order reader makes of it."""
    page = print_guide(club.home, NAME, language).read_text(encoding="utf-8")
    with open_readonly(club.home) as opened:
        referee = Referee(opened, campaign_named(NAME))
        vocabulary = referee.grammar("Ben").vocabulary.with_names({"neutral": {"NPC B3": [], "Orki": []}})
    grammar = Grammar.of(specs_of(referee.game), vocabulary, "Ben")
    return {line: parse_orders(line, grammar) for line in map(html.unescape, re.findall("<code.*?>(.*?)</code>", page))}


@pytest.mark.parametrize("game", game_names())
def test_every_order_has_an_example_that_is_read_as_printed(club, game):
    rules = '[rules]\nreaction_window = "12 hours"' if game == "dream-masters" else ""
    club.prepare(PLAYERS, f'messages = "anonymous"\n{rules}', game)
    club.open_unsent()
    # Only a sealed phase closes early, only a battle needs a date, and the card game sells nothing.
    useless = {"WAIT", "MEET", "PRICES"} if game == "dream-masters" else set()
    wanted = {spec.word for spec in specs_of(load_game(game)) if spec.open_to(gm=False)} - useless
    for language in LANGUAGES:
        found = examples_read(club, language)
        assert [line for line, read in found.items() if read.problems or len(read.orders) != 1] == []
        assert {read.orders[0].word for read in found.values() if not read.orders[0].guessed} == wanted


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_example_roster_is_taken_and_the_other_examples_fit_it(club, language):
    orders = {line: read.orders[0] for line, read in examples_read(club.start(PLAYERS), language).items()}
    club.do("\n".join(line for line, order in orders.items() if order.word in ROSTER_WORDS), "Ben")
    club.do("APPROVE Ben")
    with open_readonly(club.home) as opened:
        state = Referee(opened, campaign_named(NAME)).state
    tried = {line: order for line, order in orders.items() if order.word in ABOUT_MEMBERS}
    assert [line for line, order in tried.items() if not load_game("ludus").refine(state, "Ben", order)] == []


def test_it_tells_of_this_campaigns_own_deadlines_and_switches(club):
    club.prepare(
        settings="""turns = 9
        messages = "off"
        [deadlines]
        move = "giovedì 20:30"
        battle = "3 weeks"
        dispute = "90 minutes"
        reminders = ["1 day"]
        early = false
        night = false
        holidays = [[2026-08-01, 2026-08-31]]
        [rules]
        control_ties = "rating"
        starting_gold = 650"""
    )
    text = printed(club)
    for told in (
        "writes to you from info@club.example",
        "Your move Thursday, 20:30 Your warband stays in its camp.",
        "The result of your battle 21 days",
        "90 minutes The result stands.",
        "by Rome time",
        "reminded 1 day before",
        "The last turn is number 9.",
        "built with 650 gc",
        "the higher rating controls",
        "from Saturday 1 August 2026 to Monday 31 August 2026",
    ):
        assert told in text
    assert [unsaid for unsaid in ("WAIT", "TELL Ada", "ANONYMOUS", "runs on until") if unsaid in text] == []
    assert "Twój ruch czwartek, 20:30" in printed(club, "pl")


def test_it_uses_the_clubs_own_words_and_map(club):
    club.write("mailbox_rules/territories/words.en.toml", '[words]\nMOVE = ["MARCH"]')
    fields = "Hill,0,0,Moor,wilds,yes\nMoor,1,0,Hill Ford,wilds,yes\nFord,2,0,Moor,city,yes"
    club.write(f"campaigns/{NAME}/map.csv", f"id,x,y,neighbours,terrain,edge\n{fields}")
    club.prepare(PLAYERS, '[rules]\nbarred_alliances = [["dwarf", "skaven"]]', "territories")
    assert re.search("MARCH Hill .* DEFEND Hill, Moor", printed(club), re.IGNORECASE)
    assert "Non possono allearsi: Nani e Skaven" in printed(club, "it")


def test_a_started_campaigns_guide_has_the_settings_in_force(club):
    club.start(settings="turns = 5")
    club.prepare(settings="turns = 8")
    assert "turn is number 5" in printed(club)
    club.do("RELOAD")
    assert "turn is number 8" in printed(club)


@pytest.mark.parametrize("game", game_names())
def test_it_comes_with_the_first_mail_and_is_made_once_for_each_language(club, game):
    club.start([*PLAYERS, {"name": "Cat", "language": "it"}], game=game)
    assert "The players' guide to this campaign is attached." in club.sent("Ada")[0].text
    assert {"guide.pdf" in club.sent(who)[0].files for who in ("Ada", "Ben", GM)} == {True}
    assert "Guida per i giocatori" in text_of(club.sent("Cat")[0].files["guide.it.pdf"])
    with open_readonly(club.home):
        assert Document.select().where(Document.template == "guide/players.html").count() == 2


def test_newcomers_and_replacements_get_it_and_so_does_whoever_changes_language(club):
    club.start()
    club.ask("Dan", "ZGŁOSZENIE Dan", subject="Hej")
    club.do("APPROVE Dan\nREPLACE Cat eva@players.example")
    club.prepare([*THREE_PLAYERS, {"name": "Fay"}, {"name": "Gus"}])
    club.do("RELOAD")
    club.tick()
    guides = {
        who: [name for mail in club.sent(who) for name in mail.files if name.startswith("guide")]
        for who in ("Ada", "Dan", "Eva", "Fay", "Gus")
    }
    assert guides == {"Dan": ["guide.pl.pdf"], **{who: ["guide.pdf"] for who in ("Ada", "Eva", "Fay", "Gus")}}
    with open_readonly(club.home):
        # At the start, for Dan, for Eva, and one for Fay and Gus.
        assert Document.select().where(Document.template == "guide/players.html").count() == 4
    assert list(club.ask("Ada", "LANGUAGE italiano").files) == ["guide.it.pdf"]
    assert club.ask("Ada", "LANGUAGE italiano").files == {}


@pytest.mark.slow
def test_the_command_writes_a_pdf_for_the_only_campaign(tmp_path):
    Club(tmp_path).prepare()
    assert "guide.pl.pdf" in CliRunner().invoke(app, ["--home", str(tmp_path), "guide", "--language", "pl"]).output
    pages = [page_text(page) for page in pypdfium2.PdfDocument(tmp_path / "outputs/autumn/guide.pl.pdf")]
    assert len(pages) in (3, 4)
    assert ("Poradnik gracza" in pages[0], "DOKĄD 25" in pages[1]) == (True, True)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "Name one campaign, as in: pbm guide autumn"),
        (["winter"], "There is no folder campaigns/winter"),
        (["autumn", "--language", "de"], "Choose en, it or pl."),
    ],
)
def test_the_command_says_what_is_wrong(pbm, club, words, complaint):
    club.prepare()
    club.prepare(name="spring")
    assert complaint in pbm("guide", *words, status=1)
