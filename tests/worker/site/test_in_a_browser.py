"""The site in Chromium, opened from the disk."""

import hashlib
import json

import pytest

from pbm.engine import dice
from pbm.engine.dice import Roll
from pbm.engine.dice_file import DiceFile
from tests.support.browser import PHONE, chromium, tab
from tests.support.harness import HASHES, THREE_PLAYERS, Club
from tests.support.sites import SETTLERS, WRITERS, end_turn, folder_of, published

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def test_a_tap_shows_a_section_and_it_stays_chosen_through_the_turns(club, browser):
    end_turn(club.start())
    club.battle().do("WINNER Ben")
    end_turn(club, 2)
    published(club)
    with tab(browser, PHONE, has_touch=True) as page:
        page.goto((folder_of(club) / "index.html").as_uri())
        card = page.locator(".section:visible")
        assert card.count() == 0
        page.get_by_role("link", name="North Gate", exact=True).tap()
        assert "Held by: Ben\n\n5 gc from each warband" in card.inner_text().replace("  ", " ")
        page.hover(".map .chosen")
        assert page.eval_on_selector(".map .chosen path", "path => getComputedStyle(path).fill") == "rgba(0, 0, 0, 0)"
        with page.expect_navigation():
            page.get_by_label("The turn before").tap()
        assert "A battle (Ada and Ben)" in card.inner_text()
        with page.expect_navigation():
            page.keyboard.press("ArrowLeft")
        assert page.inner_text("h1") == "Turn 1"
        assert "Nobody holds it." in card.inner_text()
        page.get_by_role("button", name="Enlarge").tap()
        assert page.locator(".map > svg").bounding_box()["width"] > 1000
        card.get_by_role("link", name="25").tap()
        assert card.locator("h3").inner_text().endswith("(25)")
    with tab(browser, java_script_enabled=False) as page:
        page.goto((folder_of(club) / "index.html").as_uri())
        page.get_by_role("link", name="North Gate", exact=True).click()
        assert "5 gc from each warband" in page.locator(".section:visible").inner_text()


@pytest.mark.parametrize(
    ("game", "players", "language"),
    [("ludus", THREE_PLAYERS, "it"), ("territories", SETTLERS, "pl"), ("dream-masters", WRITERS, "en")],
)
def test_every_page_fits_a_phone_and_loads_nothing_from_outside(club, browser, game, players, language):
    long_named = {**players[0], "name": "W" * 40, "email": "ada@players.example"}
    end_turn(club.start([long_named, *players[1:]], f'language = "{language}"', game))
    published(club)
    with tab(browser, PHONE) as page:
        for path in folder_of(club).glob("*.html"):
            page.goto(path.as_uri())
            width = page.evaluate("document.fonts.ready.then(() => document.documentElement.scrollWidth)")
            assert width == PHONE["width"], path.name


def test_the_guides_deadlines_break_no_word_on_a_phone(club, browser):
    published(club.start(settings='language = "it"'))
    with tab(browser, PHONE) as page:
        page.goto((folder_of(club) / "guide.html").as_uri())
        page.add_style_tag(content=".deadlines { overflow-wrap: normal; hyphens: none !important }")
        page.evaluate("document.fonts.ready")
        assert "all'accampamento" in page.inner_text(".deadlines")
        too_narrow = "cells => cells.filter(one => one.scrollWidth > one.clientWidth).map(one => one.textContent)"
        assert page.eval_on_selector_all(".deadlines td", too_narrow) == []


def test_the_dice_page_agrees_with_pbm_and_catches_a_changed_roll(tmp_path, html_for_pdf, browser):
    club = Club(tmp_path).start()
    end_turn(club)
    published(club)
    mailed = json.loads((club.home / "outputs/autumn/turn-01/dice.json").read_text(encoding="utf-8"))
    # Labels of every length round the hash's block of 64 bytes, and seeds shorter and longer than its key.
    rolls = [
        (seed, Roll(1, label, 100, (dice.face(seed, label, 1, 100), dice.face(seed, label, 2, 100))))
        for seed in ("abc", "ż" * 40)
        for label in ("ł" + "x" * length for length in range(130))
    ]
    made = DiceFile.of([*rolls, ("abc", Roll(1, "real", 6, (7,), physical=True))]).model_dump()
    with tab(browser) as page:

        def verdict_on(content):
            page.evaluate("document.getElementById('verdict').hidden = true")
            text = content if isinstance(content, str) else json.dumps(content)
            page.set_input_files("#file", {"name": "dice.json", "mimeType": "text/plain", "buffer": text.encode()})
            page.wait_for_selector("#verdict")
            return page.inner_text("#verdict")

        page.goto((folder_of(club) / "dice.html").as_uri())
        assert page.inner_text("#verdict").endswith(f"follow from the seed: {len(mailed['rolls'])}.")
        commitment = hashlib.sha256(mailed["seeds"][0]["seed"].encode()).hexdigest()
        hashes = next(part for part in club.sent("Ada")[0].message.walk() if part.get_filename() == HASHES)
        page.set_input_files("#mailed-file", {"name": HASHES, "mimeType": "text/plain", "buffer": hashes.get_content()})
        page.wait_for_selector("#compared")
        assert page.inner_text("#compared") == "Your hash matches."
        for pasted, answer in ((f"> {commitment[:30]} {commitment[30:].upper()}.", "matches"), ("0" * 64, "does not")):
            page.fill("#mailed", pasted)
            assert page.inner_text("#compared").startswith(f"Your hash {answer}")

        assert verdict_on(made).endswith("seed: 260.\nRolls made with real dice, which cannot be checked: 1.")
        made["rolls"][0]["faces"][1] = made["rolls"][0]["faces"][1] % 100 + 1
        made["rolls"][1]["label"] = "<b>x</b>"
        assert verdict_on(made).splitlines() == [
            f"The roll {label} does not follow from its seed." for label in ("ł", "<b>x</b>")
        ]
        mailed["seeds"][0]["commitment"] = "00"
        assert verdict_on(mailed) == "The seed does not match its hash 00."
        for wrong in ("", "[]", '{"seeds": [], "rolls": [{}]}'):
            assert "not a dice.json" in verdict_on(wrong)
