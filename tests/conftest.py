import gc
import ipaddress
import math
import os
import socket
from random import Random
from types import SimpleNamespace

import dns.resolver
import pytest
from hypothesis import settings
from typer.testing import CliRunner

from pbm.cli.app import app
from tests.support.copying_club import CopyingClub, Shelf
from tests.support.harness import START, Club

# As the command does.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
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
    # Otherwise each day's run would play another demo.
    monkeypatch.setattr("pbm.worker.commands.demo.clock", lambda: START)


@pytest.fixture(autouse=True, scope="session")
def nothing_outside():
    """No test finds a host beyond loopback, asks the system's resolver, or reaches this account's scheduler."""
    look_up = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        try:
            allowed = host in (None, "localhost") or ipaddress.ip_address(host).is_loopback
        except ValueError:
            allowed = False
        if not allowed:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return look_up(host, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", loopback_only)
        patch.setattr(dns.resolver, "default_resolver", dns.resolver.Resolver(configure=False))
        patch.setattr("pbm.worker.commands.schedule.command.schedulers", list)
        yield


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
    monkeypatch.setattr("pbm.worker.compose.printing._LEAST_FOR_POOL", math.inf)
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


@pytest.fixture(scope="session")
def shelf(tmp_path_factory):
    return Shelf(tmp_path_factory.mktemp("shelf"))


@pytest.fixture
def club(request, tmp_path, html_for_pdf, quiet_dice, shelf, same_seeds_every_run):
    """Its `open` and `battle` copy what an earlier test with the same files and fixtures played.

    Mark a test `no_copy` if it patches something that those two should see.
    """
    if request.node.get_closest_marker("no_copy"):
        return Club(tmp_path / "club")
    parameters = request.node.callspec.params if hasattr(request.node, "callspec") else ()
    fixtures = sorted(set(request.fixturenames) - set(parameters))
    return CopyingClub(tmp_path / "club", shelf, fixtures, same_seeds_every_run)


@pytest.fixture
def pbm(club, monkeypatch):
    """Runs the command in the club's folder, checks its exit status, and returns what it printed."""
    monkeypatch.setenv("PBM_NOW", START.isoformat())
    monkeypatch.setenv("PBM_HOME", str(club.home))
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments, status=0):
        result = CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        assert "pbm failed with" not in result.output, (club.home / "errors.log").read_text()
        return result.output

    return run
