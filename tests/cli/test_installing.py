"""pbm as a machine runs it: as a process, from cron or systemd, and from a wheel."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pypdfium2
import pytest

from tests.support.harness import START
from tests.support.paths import CHECKOUT

PBM = Path(sys.executable).with_name("pbm")


def test_run_ticks_until_sigterm(club):
    club.start().post("Ada", "STAY")
    environment = {**os.environ, "PBM_NOW": club.now.isoformat()}
    with subprocess.Popen([PBM, "--home", club.home, "run", "--every", "1"], env=environment) as worker:
        for _ in range(600):
            if len(club.sent("Ada")) > 1:
                break
            time.sleep(0.1)
        worker.send_signal(signal.SIGTERM)
        assert worker.wait(60) == 0
    assert "Your move" in club.latest("Ada").text


def test_the_cron_line_works_as_pasted(club, tmp_path):
    club.start().post("Ada", "STAY")
    (tmp_path / "pbm/.venv/bin").mkdir(parents=True)
    (tmp_path / "pbm/.venv/bin/pbm").symlink_to(PBM)
    command = (CHECKOUT / "cron.example").read_text().splitlines()[-1].split(maxsplit=5)[5]
    environment = {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin", "PBM_NOW": club.now.isoformat()}
    subprocess.run(["/bin/sh", "-c", command], env=environment, cwd="/", check=True)
    assert "Your move" in club.latest("Ada").text
    assert (club.home / "pbm.log").read_text() == ""


@pytest.mark.slow
@pytest.mark.parametrize("with_pool", [True, False])
def test_a_tick_that_makes_pdfs_leaves_no_temporary_file(club, tmp_path_factory, with_pool):
    if with_pool:
        club.prepare()
        club.open_unsent()
    else:
        club.start().post("Ada", "MAP")
        shutil.rmtree(club.home / "outputs")
    scratch = tmp_path_factory.mktemp("scratch")
    environment = {**os.environ, "PBM_NOW": club.now.isoformat(), "TMPDIR": str(scratch)}
    subprocess.run([PBM, "--home", club.home, "tick"], env=environment, check=True)
    assert {pdf.read_bytes()[:4] for pdf in club.home.rglob("*.pdf")} == {b"%PDF"}
    assert list(scratch.iterdir()) == []


def test_the_systemd_service_ticks_the_club_that_it_is_named_for(pbm, club, monkeypatch):
    club.start().post("Ada", "STAY")
    monkeypatch.delenv("PBM_HOME")
    monkeypatch.setenv("PBM_NOW", club.now.isoformat())
    line = re.search("^ExecStart=(.+)", (CHECKOUT / "pbm@.service").read_text(), re.MULTILINE)[1]
    program, *arguments = shlex.split(line.replace("%h", str(club.home.parent)).replace("%i", club.home.name))
    assert (program, pbm(*arguments)) == (f"{club.home.parent}/pbm/.venv/bin/pbm", "")
    assert "Your move" in club.latest("Ada").text


@pytest.mark.parametrize(("target", "tools"), [("install", False), ("demo", False), ("test", True), ("lint", True)])
def test_only_a_developers_targets_install_the_development_tools(target, tools):
    planned = subprocess.check_output(["make", "--dry-run", "--always-make", target], cwd=CHECKOUT, text=True)
    assert ("pip install" in planned, "[dev]" in planned) == (True, tools)


def test_the_line_that_make_install_prints_makes_pbm_a_command(tmp_path):
    def shell(*words):
        environment = {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin", "SHELL": "/bin/bash"}
        return subprocess.run(["sh", *words], env=environment, capture_output=True, text=True, check=True).stdout

    line = shell(CHECKOUT / "scripts/link-command.sh", PBM).splitlines()[-1]
    assert Path(shell("-c", f"{line} && command -v pbm").strip()).samefile(PBM)


@pytest.mark.slow
def test_the_demo_plays_from_a_wheel_outside_the_checkout(tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "install", "--no-deps", "--target", tmp_path / "site", CHECKOUT], check=True)
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site"), "PBM_NOW": START.isoformat()}

    def python(*arguments):
        done = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    for folder in ("templates", "mailbox_rules"):
        wanted, packed = (
            {path.relative_to(root) for path in root.rglob("*") if path.is_file()}
            for root in (CHECKOUT / folder, tmp_path / "site/pbm/_data" / folder)
        )
        assert packed == wanted
    assert python("-c", "from pbm import shipped; print(shipped.TEMPLATES)").startswith(str(tmp_path))
    same_dice = (
        "import random, secrets; chance = random.Random(1); secrets.token_hex = lambda n: chance.randbytes(n).hex()"
    )
    progress = python("-c", f"{same_dice}; import runpy; runpy.run_module('pbm')", "demo")
    assert all(part in progress for part in ("which is a mistake", "gets a reminder", "AGREE", "Turn 4: finished"))
    pdfs = list(tmp_path.glob("outputs/demo/outputs/demo/turn-0[1-4]/*.pdf"))
    assert {path.stem.partition("-")[0] for path in pdfs} >= {"map", "report", "roster", "battle"}
    assert all(len(pypdfium2.PdfDocument(path)) >= 1 for path in pdfs)


def test_importing_pbm_leaves_the_garbage_collector_alone():
    check = "import gc; was = gc.get_threshold(); import pbm.cli.app; print(gc.get_threshold() == was)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "True"
