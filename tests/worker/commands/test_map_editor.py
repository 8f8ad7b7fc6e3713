"""`pbm map`, used in Chromium as a GM would, with `check` as the judge of what it saves."""

import csv
from collections import Counter
from random import Random

import pytest
from PIL import Image

from pbm.engine.board import MAP_FILE
from pbm.engine.notes import CommandError
from pbm.engine.registry import load_game
from pbm.worker.commands.map_editor import write_map_editor
from pbm.worker.runtime.renderer import Renderer
from tests.support.browser import chromium, tab
from tests.support.harness import NAME, THREE_PLAYERS
from tests.support.sites import SETTLERS, WRITERS

FOLDER = f"campaigns/{NAME}"
WITH_PICTURE = '[map]\npicture = "our map.png"'


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def shipped_rows(game):
    return load_game(game).sample_files(["Ada"], Random(1), False)[MAP_FILE]


def borders(rows):
    return {frozenset((row["id"], other)) for row in rows for other in row["neighbours"].split()}


def picture_for(club, size=(2300, 1400)):
    path = club.home / FOLDER / "our map.png"
    Image.new("RGB", size, "tan").save(path)
    return path


class Editor:
    """Counts the GM's clicks and keys."""

    def __init__(self, page, club):
        self.page, self.club, self.used = page, club, Counter()
        page.on("dialog", lambda dialog: dialog.accept())
        self.reopen()

    def reopen(self):
        self.page.goto(write_map_editor(self.club.home, NAME).as_uri())
        self.page.wait_for_selector("#verdict:not(:empty)")

    def press(self, selector):
        self.used["clicks"] += 1
        self.page.click(selector)

    def key(self, key):
        self.used["keys"] += 1
        self.page.keyboard.press(key)

    def open_picture(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.press("#open")
        chooser.value.set_files(path)
        self.page.wait_for_selector("#picture:visible, #problem:visible")
        self.sheet = self.page.locator("#sheet").bounding_box()

    def spot(self, x, y):
        """Of a pixel of the picture."""
        scale = self.sheet["width"] / 2300
        return self.sheet["x"] + x * scale, self.sheet["y"] + y * scale

    def click(self, x, y):
        self.used["clicks"] += 1
        self.page.mouse.click(*self.spot(x, y))

    def drag(self, first, *others):
        self.used["drags"] += 1
        self.page.mouse.move(*self.spot(*first))
        self.page.mouse.down()
        for point in others:
            self.page.mouse.move(*self.spot(*point))
        self.page.mouse.up()

    def faults(self):
        return self.page.locator("#faults li").all_inner_texts()

    def save(self):
        with self.page.expect_download() as download:
            self.press("#save")
        path = self.club.home / FOLDER / download.value.suggested_filename
        download.value.save_as(path)
        self.page.keyboard.press("Escape")
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


def test_a_game_without_a_map_and_a_misspelt_name_are_refused(club):
    club.prepare(WRITERS, game="dream-masters")
    for name, kind in ((NAME, "game_has_no_map"), ("autum", "campaign_misspelt")):
        with pytest.raises(CommandError) as refused:
            write_map_editor(club.home, name)
        assert refused.value.reasons[0].kind == kind


def test_it_opens_while_other_files_have_faults_and_holds_no_address(club):
    club.prepare([{**THREE_PLAYERS[0], "gold": "lots"}], "[map]\npicture = 'absent.png'")
    club.write(f"{FOLDER}/map.csv", "id;x;y;neighbours;name\n30;1;2;;</script>\n")
    page = write_map_editor(club.home, NAME).read_text(encoding="utf-8")
    assert '"name": "\\u003c/script\\u003e"' in page
    club.prepare()
    assert ".example" not in write_map_editor(club.home, NAME).read_text(encoding="utf-8")


@pytest.mark.slow
def test_only_the_roads_between_camps_are_dotted(club, browser):
    club.prepare()
    ids = [row["id"] for row in shipped_rows("ludus")]
    with tab(browser) as page:
        Editor(page, club)
        dotted = page.eval_on_selector_all(
            ".border .line",
            """lines => lines.filter(line => getComputedStyle(line).strokeDasharray !== "none")
                .map(({parentNode: {dataset}}) => [+dataset.from, +dataset.to])""",
        )
    assert sorted(sorted(int(ids[end]) for end in ends) for ends in dotted) == [[1, 2], [1, 9], [2, 30], [9, 30]]


@pytest.mark.slow
def test_a_city_of_46_sections_is_drawn_from_nothing(club, browser, pbm):
    wanted = shipped_rows("ludus")
    at = {row["id"]: (2 * int(row["x"]) + 100, 2 * int(row["y"])) for row in wanted}
    club.prepare()
    with tab(browser) as page:
        editor = Editor(page, club)
        editor.open_picture(picture_for(club))
        editor.press("#clear")
        editor.click(5, 5)
        editor.key("Control+z")
        assert page.input_value("#next") == "1"
        for _ in wanted:
            editor.click(*at[page.input_value("#next")])
        editor.key("2")
        left = borders(wanted)
        while left:
            ends = Counter(end for border in left for end in border)
            here = min(ends, key=lambda end: (ends[end] % 2 == 0, end))
            editor.click(*at[here])
            while onward := [other for other in at if frozenset((here, other)) in left]:
                left.remove(frozenset((here, onward[0])))
                editor.click(*at[here := onward[0]])
            editor.key("Escape")
        assert editor.faults() == []
        saved = editor.save()
        assert page.text_content("#setting") == 'picture = "our map.png"'
    assert sum(editor.used.values()) < 200
    assert borders(saved) == borders(wanted)
    assert all(abs(int(row[axis]) - at[row["id"]][n]) <= 3 for row in saved for n, axis in enumerate("xy"))
    club.prepare(settings=WITH_PICTURE)
    assert "map-preview.pdf" in pbm("check")


@pytest.mark.slow
def test_a_land_of_46_fields_is_joined_painted_and_named(club, browser, pbm):
    rows = [[(200 + 240 * n + 120 * (row % 2), 180 + 208 * row) for n in range(8 - row % 2)] for row in range(6)]
    rows[-1].append((2000, 1220))
    club.prepare([{**player, "start": ""} for player in SETTLERS], game="territories")
    with tab(browser) as page:
        editor = Editor(page, club)
        editor.open_picture(picture_for(club))
        editor.press("#clear")
        for point in (point for row in rows for point in row):
            editor.click(*point)
        editor.key("2")
        editor.press("#suggest")
        assert editor.faults()[0].startswith("The rim is too short (fields: 0; warbands: 3)")
        editor.key("3")
        editor.press('[name="brush"][value="yes"]')
        editor.drag(*rows[0], *(row[-1] for row in rows), *reversed(rows[-1]), *(row[0] for row in reversed(rows)))
        editor.press('[name="brush"][value="city"]')
        editor.drag(*rows[2][3:5])
        editor.click(*rows[3][3])
        name = 'Żuraw; "stary", <b>'
        page.fill('[data-field="name"]', name)
        editor.click(*rows[3][4])
        assert editor.faults() == []
        saved = {row["id"]: row for row in editor.save()}
        assert sum(editor.used.values()) < 70
        assert len(saved) == 46
        assert set(saved["A10"]["neighbours"].split()) == {"A2", "A3", "A9", "A11", "A17", "A18"}
        assert [key for key, row in saved.items() if row["terrain"] == "city"] == ["A19", "A20", "A27", "A28"]
        assert sum(row["edge"] == "yes" for row in saved.values()) == 24
        club.prepare([{**player, "start": ""} for player in SETTLERS], WITH_PICTURE, "territories")
        assert "map-preview.pdf" in pbm("check")
        assert [row["name"] for row in club.files().setup.tables[MAP_FILE] if row["name"]] == [name]

        editor.reopen()
        page.wait_for_selector("#picture:visible")
        editor.drag(rows[0][0], (150, 100), (100, 60))
        editor.key("2")
        editor.click(440 + 120, 180)
        editor.click(*rows[0][7])
        page.fill('[data-field="id"]', "a 1")
        editor.key("Tab")
        assert page.inner_text("#problem") == "Write an id in letters and digits, as in B3."
        page.fill('[data-field="id"]', "Z9")
        editor.key("Escape")
        editor.click(1500, 20)
        editor.click(*rows[5][0])
        editor.key("Delete")
        changed = {row["id"]: row for row in editor.save()}
        assert int(changed["A1"]["y"]) in range(57, 64)
        assert saved.keys() ^ changed.keys() == {"A8", "Z9", "A39"}
        assert "A3" not in changed["A2"]["neighbours"].split()
        assert "Z9" in changed["A7"]["neighbours"].split()
        for _ in range(4):
            editor.key("Control+z")
        assert editor.save() == list(saved.values())
        for _ in range(4):
            editor.press("#redo")
        assert editor.save() == list(changed.values())


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), [("ludus", THREE_PLAYERS), ("territories", SETTLERS)])
def test_it_starts_from_the_shipped_map_and_refuses_what_is_no_picture(club, browser, game, players):
    club.prepare(players, game=game)
    wanted = shipped_rows(game)
    with tab(browser) as page:
        editor = Editor(page, club)
        assert editor.faults() == []
        Image.new("RGB", (50, 50)).save(club.home / "really a gif.png", "GIF")
        editor.open_picture(club.home / "really a gif.png")
        assert "not a whole PNG or JPEG" in page.inner_text("#problem")
        assert [{key: row[key] for key in wanted[0]} for row in editor.save()] == wanted
        editor.reopen()
        editor.open_picture(picture_for(club, (4000, 3000)))
        editor.save()
    club.prepare(players, WITH_PICTURE, game)
    assert club.files().picture


FAULTY = {
    "ludus": [
        "30,1,1,N 25 1\nN,2,1,25\n25,3,1,N 30\n1,1,2,30",
        "30,1,1,N\nN,2,1,25 N 17\n25,3,1,30\n25,4,1,N\n1,1,2,N",
        "30,1,1,N\nN,2,1,30\n25,3,1,17\n17,4,1,25\n2,1,2,N",
        "N,2,1,25\n25,3,1,N",
    ],
    "territories": [
        "A1,1,1,a3\nA3,2,1,A1 B\npit,3,1,A1\nC?,4,1,A1",
        "A1,1,1,A3\nA3,1,1,A1\nB,3,1,C\nC,4,1,B",
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), [("ludus", THREE_PLAYERS), ("territories", SETTLERS)])
def test_it_shows_the_faults_that_check_finds_in_the_same_words(club, browser, game, players):
    club.prepare(players, 'language = "pl"', game)
    wording = Renderer(None, load_game(game), "pl").wording()
    with tab(browser) as page:
        editor = Editor(page, club)
        for rows in FAULTY[game]:
            club.write(f"{FOLDER}/map.csv", f"id,x,y,neighbours\n{rows}\n")
            editor.reopen()
            with pytest.raises(CommandError) as refused:
                club.files()
            assert set(editor.faults()) == {wording.say(fault.what) for fault in refused.value.reasons}
