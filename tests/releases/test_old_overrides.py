"""A club that copied the first release's mail templates into its folder still gets whole mails from them."""

import zipfile
from pathlib import Path

import pytest

from pbm.engine.registry import load_game
from pbm.render.catalogue import Catalogue
from pbm.render.pages import environment
from pbm.worker.runtime.open_club import template_folders
from scripts.translations import extract
from tests.support.harness import GM, THREE_PLAYERS
from tests.support.leftover_english import english_in
from tests.support.links import links
from tests.support.paths import CHECKOUT

RELEASED = zipfile.ZipFile(CHECKOUT / "tests/releases/mail-templates-1.zip")


@pytest.mark.no_copy
@pytest.mark.parametrize("ending", ["", "base.txt", "twin.html", "results.txt", "position.txt", "legal_moves.txt"])
def test_a_turn_is_played_with_these_copies(club, ending):
    RELEASED.extractall(club.home, [name for name in RELEASED.namelist() if name.endswith(ending)])
    club.start().do("RESOLVE")
    assert club.tick() == []
    results = club.latest("Ada")
    assert results.text.count("the move for turn 2") == 1
    assert all(results.text.count(part) == 1 for part in ("== Standings", "== Where you can go", "- N North Gate"))
    assert {"DESTINATION N; ACTION control", "STAY"} <= set(links(results))
    assert "<h2" in results.html
    assert "== " not in results.html
    assert not any("own templates failed" in mail.text for mail in club.sent(GM))


@pytest.mark.parametrize(
    ("name", "earlier"),
    [
        ("mail/html_part.html", "mail/twin.html"),
        ("mail/chronicle_attached.txt", "mail/keepsake.txt"),
        ("pdf/gm_appendix.html", "pdf/desk.html"),
        ("pdf/mordheim.html", "pdf/papers.html"),
        ("pdf/mordheim.css", "pdf/papers.css"),
    ],
)
def test_a_renamed_template_is_found_and_overridden_by_either_name(tmp_path, name, earlier):
    own = tmp_path / "templates/ludus"
    (own / name).parent.mkdir(parents=True)
    templates = environment(tuple(template_folders(tmp_path, load_game("ludus"))))

    def files_used():
        return {Path(templates.get_template(one).filename) for one in (name, earlier)}

    [shipped] = files_used()
    assert shipped.match(name)
    for copy in (own / earlier, own / name):
        copy.write_text("Ours")
        assert files_used() == {copy}


@pytest.mark.no_copy
def test_an_italian_club_with_these_copies_reads_no_english(club):
    RELEASED.extractall(club.home)
    club.configure('language = "it"')
    club.start(THREE_PLAYERS[:2]).do("RESOLVE")
    club.ask("Ada", "AIUTO")
    assert any("il turno 1 è finito. Hai 20 CO" in mail.text for mail in club.sent("Ada"))
    assert english_in(club, "it") == {}


@pytest.mark.parametrize("language", ["it", "pl"])
def test_every_text_of_these_copies_is_still_translated(tmp_path, language):
    RELEASED.extractall(tmp_path)
    catalogue = Catalogue(template_folders(None, load_game("ludus")), language)
    texts = [message.id for message in extract(tmp_path / "templates") if message.id]
    assert len(texts) > 100
    assert [text for text in texts if " " in text and catalogue.translate(text) == text.replace("<turn>", "turn")] == []
