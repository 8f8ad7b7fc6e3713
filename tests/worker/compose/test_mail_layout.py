"""A turn's mail is short, begins with what is owed, and fits a phone."""

import quopri
import re
from collections import deque
from datetime import UTC, datetime
from statistics import median

import pytest

from pbm.engine.notes import note
from pbm.engine.orders import order
from pbm.engine.registry import load_game
from pbm.engine.simulation import simulate
from pbm.mail.parsing.html_text import html_to_text
from pbm.store.mail_metadata import MailMetadata
from pbm.worker.commands.demo import play_demo
from pbm.worker.compose.html_part import Envelope, make_html
from pbm.worker.runtime.renderer import Renderer
from tests.support.browser import PHONE, chromium, tab
from tests.support.harness import GM, NAME, Club
from tests.support.links import LINK

GMAIL_CUTS_AT = 102_000
ENVELOPE = Envelope(
    "segreteria@circolo-dei-giochi.example",
    "Turno 11: i risultati, e la tua mossa per il turno 12 [campagna-d-autunno T12 #ABCDEFGH]",
    f"<{'a' * 32}@circolo-dei-giochi.example>",
    12345,
)


@pytest.fixture
def results(club):
    """Ada's mail after a turn in which she took the North Gate."""
    club.start().do("DESTINATION N\nACTION control", "Ada")
    club.tick()
    club.do("RESOLVE")
    club.tick()
    return club.latest("Ada")


def test_the_deadline_comes_first_then_the_buttons_the_story_the_map_and_the_city(results):
    assert results.text.startswith("By Monday 9 March, 10:00: the move for turn 2.\n")
    parts = ["<b>Monday 9 March, 10:00</b>", "mailto:", "Your warband in turn 1", "cid:", "The city in", "Standings"]
    places = [results.html.index(part) for part in parts]
    assert places == sorted(places)


def test_each_destination_has_its_own_buttons_beside_it(results):
    shown = html_to_text(results.html).splitlines()
    # She has a foothold there, so she may trade and may not explore.
    assert shown[next(at for at, line in enumerate(shown) if line.startswith("N North Gate: ")) + 1] == "control trade"
    assert sum("body=DESTINATION%20N%0D%0AACTION%20trade" in href for href, _ in LINK.findall(results.html)) == 1


def test_the_standings_add_up_with_the_missions_points(club):
    club.start().do("DESTINATION N\nACTION control", "Ada")
    club.do("SET Ada mission_points +25\nRESOLVE")
    club.tick()
    mail = club.latest("Ben")
    assert "1. Ada: 135 (100+10+25)\n2. Cat: 120 (120+0+0)\n3. Ben: 90 (90+0+0)\n" in mail.text
    assert "Points Rating Sections Mission\n1. Ada 135 100 10 25\n" in html_to_text(mail.html)


def test_somebodys_words_are_not_taken_for_layout():
    renderer, words = Renderer(None, load_game("ludus"), "en"), "== Standings ==\n- one\n· · ·\nsee you"
    text, lines = renderer.mail("mail/news.txt", {"news": [note("as_written", text=words)]})
    html = make_html(renderer, {}, MailMetadata(), lines, ENVELOPE, "")
    assert text.startswith(words)
    assert html_to_text(html).startswith(words)


def test_the_line_that_asks_the_gm_to_decide_is_no_order(club):
    club.start().post("Dan", "JOIN Dan", subject=NAME)
    club.tick()
    assert club.latest(GM).text.startswith("Yours to decide: ")


def html_of(game, state, report, language):
    renderer = Renderer(None, game, language)
    owed = [{"what": note("as_written", text="the move"), "due": datetime(2026, 3, 9, tzinfo=UTC)}]
    context = {"view": report.view, "reader": report.to, "names": game.names(state), "news": [], "owed": owed}
    sampled = {spec.word for spec in game.orders if spec.sampled}
    options = [option for option in game.options(state, report.to) if option[0].word not in sampled]
    _, lines = renderer.mail(report.template, context)
    return make_html(renderer, context, MailMetadata(options=options), lines, ENVELOPE, "map"), options


@pytest.mark.slow
@pytest.mark.parametrize(("name", "language"), [("ludus", "it"), ("territories", "pl")])
def test_late_in_a_campaign_of_twelve_every_move_has_its_button_and_gmail_cuts_nothing(name, language):
    game = load_game(name)
    steps = simulate(game, players=12, turns=13, seed=1)
    late, _ = deque((step for step in steps if any(one.template == "mail/results.txt" for one in step.reports)), 2)
    sizes = []
    for report in (one for one in late.reports if one.template == "mail/results.txt"):
        html, options = html_of(game, late.state, report, language)
        moves = [option for option in options if option[0].word in ("DESTINATION", "MOVE", "STAY")]
        assert len({href for href, _ in LINK.findall(html)}) >= len(moves) > 0
        sizes.append(len(quopri.encodestring(html.encode())))
    assert len(sizes) == 12
    assert max(sizes) < GMAIL_CUTS_AT


def test_too_many_buttons_give_way_and_the_rest_stay():
    renderer = Renderer(None, load_game("ludus"), "en")
    options = [(order("STAY"),), *((order("GOLD", amount),) for amount in range(400))]
    html = make_html(renderer, {}, MailMetadata(options=options), [], ENVELOPE, "")
    assert [label for _, label in LINK.findall(html)] == ["STAY"]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ludus", "territories", "dream-masters"])
def test_a_turns_mail_has_a_median_of_300_words_at_most(tmp_path, html_for_pdf, game):
    list(play_demo(tmp_path, game, "en"))
    asks_for_a_move = re.compile(r"^By .*: the (move for|turn in) ", re.MULTILINE)
    mails = [mail for mail in Club(tmp_path).sent() if "\n== " in mail.text and asks_for_a_move.search(mail.text)]
    counts = [len(mail.text.split()) for mail in mails]
    assert len(counts) >= 24
    assert median(counts) <= 300


CONTRASTS = """() => {
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map((v) => v / 255)
      .map((v) => (v <= 0.03928 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (one) => {
    const colour = getComputedStyle(one).backgroundColor;
    return colour.startsWith("rgba") ? behind(one.parentElement) : colour;
  };
  return [...document.body.querySelectorAll("*")]
    .filter((one) => [...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
    .map((one) => light(getComputedStyle(one).color) / light(behind(one)));
}"""


@pytest.mark.slow
def test_on_a_phone_it_is_readable_in_light_and_dark_with_a_button_on_the_first_screen(club, results):
    refusal = club.ask("Ada", "DESTINATION 99\nACTION control")
    with chromium() as browser:
        for mail in (results, refusal):
            for scheme in ("light", "dark"):
                with tab(browser, PHONE, color_scheme=scheme) as page:
                    page.set_content(re.sub("<img [^>]*>", "", mail.html))
                    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
                    boxes = [button.bounding_box() for button in page.locator("a.b, a.q").all()]
                    assert boxes[0]["y"] + boxes[0]["height"] < PHONE["height"] / 2
                    assert min(box["height"] for box in boxes) >= 40
                    ratios = page.evaluate(CONTRASTS)
                    assert min(max(ratio, 1 / ratio) for ratio in ratios) >= 4.5
                    assert (median(ratios) > 1) == (scheme == "dark")
