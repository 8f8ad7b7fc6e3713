import gc
import shutil
from inspect import signature
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import settings

from tests.harness import NAME, Club

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

HARMLESS_EVENTS = [12, 13, 15, 16, 21, 22, 23, 24, 25, 31, 32, 34, 35, 36]


def pytest_collection_finish():
    # The collector would walk every imported module again and again.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    for name in ("PBM_HOME", "PBM_NOW"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def same_seeds_every_run(monkeypatch):
    chance = Random(1)
    monkeypatch.setattr(
        "pbm.store.journal.secrets", SimpleNamespace(token_hex=lambda size: chance.randbytes(size).hex())
    )
    return chance


@pytest.fixture
def html_for_pdf(monkeypatch):
    """Each PDF's template is filled as usual, but is attached as HTML and without its map: layout is the slow part."""
    monkeypatch.setattr("pbm.render.pdf.make_pdf", lambda html, folders: html.encode())
    monkeypatch.setattr("pbm.render.pictures.first_page", lambda pdf: b"picture")
    monkeypatch.setattr("pbm.render.maps.draw_map", lambda view, names, artwork: "")


@pytest.fixture
def quiet_dice(monkeypatch):
    """A die that no ROLL entered shows 3, or its highest face; an event is one that changes no purse or scenario."""

    def face(seed, label, die, sides):
        if label.startswith("event/"):
            return int(str(HARMLESS_EVENTS[(int(label.partition("/")[2]) - 1) % len(HARMLESS_EVENTS)])[die - 1])
        return min(3, sides)

    monkeypatch.setattr("pbm.engine.dice.face", face)


@pytest.fixture(scope="module")
def openings():
    return {}


@pytest.fixture
def club(request, tmp_path, html_for_pdf, quiet_dice, openings, same_seeds_every_run):
    """Opening a campaign is half of most tests' cost, so those of a module that open the same one get copies of it."""
    asked_for = set(signature(request.function).parameters)
    parameters = request.node.callspec.params if hasattr(request.node, "callspec") else ()
    # Any other fixture may patch or watch the opening.
    if not asked_for <= {"club", "tmp_path", *parameters}:
        return Club(tmp_path / "club")

    class CopyingClub(Club):
        def open(self, name=NAME):
            if (self.home / "mail").exists() or (self.home / "pbm.sqlite").exists():
                return super().open(name)
            files = ((path.relative_to(self.home), path.read_bytes()) for path in self.home.rglob("*.*"))
            if (key := (name, self.now, frozenset(files))) in openings:
                shutil.copytree(openings[key], self.home, dirs_exist_ok=True)
            else:
                super().open(name)
                openings[key] = shutil.copytree(self.home, tmp_path / "as-opened")
            same_seeds_every_run.seed(2)
            return self

    return CopyingClub(tmp_path / "club")
