"""`pbm schedule`, with stand-ins for the schedulers' programs as the only ones on the PATH."""

import json
import plistlib
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pbm.worker.commands.schedule import command
from pbm.worker.commands.schedule.command import schedulers
from pbm.worker.commands.schedule.cron import Cron
from pbm.worker.commands.schedule.job import Job
from pbm.worker.commands.schedule.systemd import Systemd
from tests.support.harness import NAME
from tests.support.paths import CHECKOUT

ODD_NAME = """Klub 100% "ż" & l'oro $HOME \\%s"""
# Each keeps what it was given in the file $0.kept.
STAND_INS = {
    "crontab": """
        if [ "$1" = - ]; then /bin/cat > "$0.kept"
        elif [ -e "$0.kept" ]; then /bin/cat "$0.kept"
        else echo "no crontab for ada" >&2; exit 1; fi""",
    "systemctl": 'case $2 in enable) echo "$4" > "$0.kept";; disable) /bin/rm "$0.kept";; esac',
    "launchctl": """
        case $1 in
        print) [ -e "$0.kept" ];;
        bootstrap) [ ! -e "$0.kept" ] && /bin/cp "$3" "$0.kept";;
        bootout) /bin/rm "$0.kept";;
        esac""",
    "schtasks": """
        case $1$2 in
        /Query/TN) [ -e "$0.kept" ];;
        /Create/F) /bin/cp "$6" "$0.kept";;
        /Delete/F) /bin/rm "$0.kept";;
        *) exit 1;;
        esac""",
}
PLATFORMS = {"crontab": "linux", "systemctl": "linux", "launchctl": "darwin", "schtasks": "win32"}


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a stand-in on the PATH, and returns the file in which it keeps its job."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("HOME", str(tmp_path / "account"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)

    def add(name, script=None):
        (folder / name).write_text(f"#!/bin/sh\n{script or STAND_INS[name]}\n")
        (folder / name).chmod(0o755)
        if name in PLATFORMS:
            monkeypatch.setattr(command, "schedulers", lambda: schedulers(PLATFORMS[name]))
        return folder / f"{name}.kept"

    return add


@pytest.fixture
def odd_home(tmp_path):
    (home := tmp_path / ODD_NAME).mkdir()
    (home / "pbm.toml").write_text('address = "info@club.example"')
    return home


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", STAND_INS)
def test_print_changes_nothing_a_repeat_adds_nothing_and_remove_leaves_nothing(pbm, program, tmp_path, name):
    kept = program(name)
    assert "tick" in pbm("schedule", "--print")
    assert not kept.exists() and not files_in(tmp_path / "account")
    assert "every 5 minutes" in pbm("schedule")
    installed = kept.read_bytes(), files_in(tmp_path / "account")
    pbm("schedule")
    assert installed[0] and (kept.read_bytes(), files_in(tmp_path / "account")) == installed
    assert "no longer" in pbm("schedule", "--remove")
    assert not (kept.exists() and kept.read_bytes()) and not files_in(tmp_path / "account")
    assert "nothing was removed" in pbm("schedule", "--remove")


@pytest.mark.parametrize("name", STAND_INS)
def test_a_refusal_is_passed_on_and_leaves_no_job(pbm, club, program, name):
    program(name, '[ "$2" = show-environment ] || { echo "not allowed" >&2; exit 1; }')
    assert f"{name} refused: not allowed" in pbm("schedule", status=1)
    assert not command.is_scheduled(club.home)


def test_cron_keeps_other_lines_and_other_clubs(pbm, program, odd_home):
    kept = program("crontab")
    kept.write_bytes(own := b"# caf\xe8\r\n\n0 3 * * * backup\n")
    pbm("--home", odd_home, "schedule")
    pbm("schedule")
    shutil.rmtree(odd_home)
    pbm("--home", odd_home, "schedule", "--remove")
    assert kept.read_bytes().count(b" tick ") == 1
    pbm("schedule", "--remove")
    assert kept.read_bytes() == own


def test_a_crontab_that_cannot_be_read_is_not_overwritten(pbm, program):
    kept = program("crontab", '[ "$1" = -l ] && { echo "Input/output error" >&2; exit 1; }; /bin/cat > "$0.kept"')
    assert "Input/output error" in pbm("schedule", status=1)
    assert not kept.exists()


def test_the_cron_line_ticks_a_club_with_an_odd_name(club, tmp_path):
    club.start().post("Ada", "STAY")
    (home := tmp_path / ODD_NAME).symlink_to(club.home)
    line = Cron().texts(Job(home))["crontab"].split(maxsplit=5)[5]
    assert not re.search(r"(?<!\\)%|\\\\", line)
    environment = {"PYTHONPATH": str(CHECKOUT), "PBM_NOW": club.now.isoformat()}
    subprocess.run(["/bin/sh", "-c", line.replace("\\%", "%")], env=environment, cwd="/", check=True)
    assert "Your move" in club.latest("Ada").text
    assert (club.home / "pbm.log").read_text() == ""


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_units(tmp_path, odd_home):
    units = {tmp_path / Path(name).name: text for name, text in Systemd().texts(Job(odd_home)).items()}
    for path, text in units.items():
        path.write_text(text, encoding="utf-8")
    done = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert (done.returncode, [line for line in done.stderr.splitlines() if "pbm-" in line]) == (0, [])
    assert """Klub 100%% \\"ż\\" & l'\\"'\\"'oro $$HOME \\\\%%s' tick""" in next(iter(units.values()))


def test_systemd_is_preferred_unless_it_is_not_running_or_cron_has_the_job(pbm, program):
    program("crontab")
    program("systemctl", "exit 1")
    assert "cron now runs" in pbm("schedule")
    program("systemctl")
    assert "cron now runs" in pbm("schedule")
    pbm("schedule", "--remove")
    assert "systemd now runs" in pbm("schedule")


def test_the_launch_agent_has_the_folder_as_it_is(pbm, program, odd_home):
    kept = program("launchctl")
    pbm("--home", odd_home, "schedule")
    agent = plistlib.loads(kept.read_bytes())
    assert agent["ProgramArguments"] == [sys.executable, "-P", "-m", "pbm", "--home", str(odd_home), "tick"]
    assert (agent["StartInterval"], agent["StandardErrorPath"]) == (300, f"{odd_home}/pbm.log")


def test_a_launch_agent_that_has_changed_is_loaded_again(pbm, program, monkeypatch):
    kept = program("launchctl")
    pbm("schedule")
    monkeypatch.setenv("DYLD_FALLBACK_LIBRARY_PATH", "/opt/homebrew/lib")
    pbm("schedule")
    assert b"/opt/homebrew/lib" in kept.read_bytes()


def test_the_windows_task_quotes_the_folder_and_runs_on_battery(pbm, club, program, tmp_path):
    kept = program("schtasks")
    pbm("--home", home := club.home.rename(tmp_path / "Łódź & 100% club"), "schedule")
    task = {node.tag.partition("}")[2]: node.text for node in ElementTree.parse(kept).iter()}
    assert task["Arguments"] == f'-P -m pbm --home "{home}" tick'
    assert (task["Interval"], task["DisallowStartIfOnBatteries"]) == ("PT5M", "false")
    assert task["Command"].endswith('pythonw.exe"')


@pytest.mark.parametrize(("name", "folder"), [("crontab", "two\nlines"), ("schtasks", "a %HOME% b")])
def test_a_folder_that_would_be_misread_is_refused(pbm, club, program, tmp_path, name, folder):
    kept = program(name)
    assert "plainer name" in pbm("--home", club.home.rename(tmp_path / folder), "schedule", status=1)
    assert not kept.exists()


def test_what_would_keep_the_job_from_working_is_said(pbm, club, program):
    assert "neither systemd nor cron" in pbm("schedule", status=1)
    program("crontab")
    assert "Take care" not in pbm("schedule")
    program("pgrep", "exit 1")
    assert "cron does not seem to be running" in pbm("schedule")
    club.configure('provider = "gmail"\n[imap]\npassword_env = "CLUB_PASSWORD"')
    assert pbm("schedule").count("CLUB_PASSWORD will not reach it") == 1
    pbm("schedule", "--remove")
    program("systemctl")
    assert "enable-linger" in pbm("schedule")
    program("loginctl", "exit 0")
    assert "enable-linger" not in pbm("schedule")


@pytest.mark.parametrize(
    ("provider", "typed", "scheduled"),
    [("gmail", [""], True), ("gmail", ["maybe", "no"], False), ("gmail", [], False), ("none", [""], False)],
)
def test_start_offers_it(answer, program, provider, typed, scheduled):
    kept = program("crontab")
    answer(f"init --address info@club.example --language en --timezone UTC --provider {provider}")
    answer(f"new {NAME} --game dream-masters")
    output = answer(f"start {NAME}", *typed)
    assert (kept.exists(), "run: pbm schedule" in output) == (scheduled, not scheduled)
    assert json.loads(answer(f"status {NAME} --json"))["turn"] == 1


def test_start_does_not_ask_in_a_script_or_once_it_is_scheduled(answer, program, monkeypatch):
    kept = program("crontab")
    answer("init --address info@club.example --language en --timezone UTC --provider gmail")
    for name in ("spring", "autumn"):
        answer(f"new {name} --game dream-masters")
    with monkeypatch.context() as patch:
        patch.setattr("pbm.cli.prompts.can_ask", lambda: False)
        assert "run: pbm schedule" in answer("start spring", "yes")
    assert not kept.exists()
    answer("schedule")
    assert "by itself" not in answer("start autumn")
