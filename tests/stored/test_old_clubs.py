"""A club stored in each format opens whole, sends what it had queued, and plays on."""

import json
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from pbm.store.migrations import MIGRATIONS
from pbm.worker.exporting import export

HERE = Path(__file__).parent


def test_every_schema_version_has_a_stored_club():
    assert {f"schema-{version}" for version in range(1, len(MIGRATIONS) + 1)} <= {p.stem for p in HERE.glob("*.zip")}


@pytest.mark.parametrize("archive", sorted(HERE.glob("*.zip")), ids=lambda path: path.stem)
def test_it_opens_and_plays_on(club, archive):
    zipfile.ZipFile(archive).extractall(club.home)
    stored = json.loads(archive.with_suffix(".json").read_text())
    club.now = datetime.fromisoformat(stored["now"])
    for then in stored["statuses"]:
        now = club.status(then["campaign"])
        for key in ("turn", "phase", "deadline", "waiting_for", "battles", "unsent"):
            assert now.get(key) == then.get(key)
        assert all(now["players"][name].items() >= fields.items() for name, fields in then["players"].items())

    assert club.tick() == []
    assert "Your report" in club.ask("Ada", "WINNER Ada").text
    for then in stored["statuses"]:
        name = then["campaign"]
        export(club.home, name)
        club.do("REWIND 1 CONFIRM\nEND", name=name)
        assert club.status(name)["phase"] == "finished"
    assert club.tick() == []
