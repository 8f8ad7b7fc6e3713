"""A club that copied the first release's mail templates into its folder still gets whole mails from them."""

import zipfile

import pytest

from tests.support.harness import GM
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
