"""Runs rules tests that are written as text, through the real order reader and worker.

A case begins with `== its name`. Its lines, in which `#` starts a comment:

    from OTHER CASE                 first do all that the case whose name begins so does
    player Ada: gold=20, camp=30    a row of players.csv, over the suite's defaults
    setting turns = 3               a line of campaign.toml; `rule` likewise, under [rules]
    file rosters/Ada.txt: TEXT      one more line of a file in the campaign's folder
    Ada> ORDERS                     orders that must stand; GM> for the GM; ` | ` separates lines
    Ada!> ORDERS                    orders that must be refused
    says TEXT                       the last answer holds this text
    told Ada: TEXT                  a mail or document to Ada since the last orders holds it; `not told` likewise
    wait 48 hours                   time passes, and the worker ticks
    expect turn=2 phase=move        fields of the status; a list is written a,b and a table a:1,b:2
    expect Ada gold=35              fields of one player
    expect each gold=35,0,17        one field of every player
    expect battle N chooser=Ben     fields of the battle at a place
"""

import re
import shutil
from itertools import takewhile

import pytest

from tests.support.documents import text_of
from tests.support.harness import GM, NAME, address_of

_SETUP = ("player", "setting", "rule", "file")
_TOLD = ("told ", "not told ")
# The clubs of the cases that passed, by set-up and steps. A case that goes on from one begins with a copy of it.
_played = {}


def read_cases(folder):
    """The lines of each case, as pytest's parameters. Those in a subfolder `slow` wait for `make test-slow`."""
    cases, marks = {}, {}
    for path in sorted(folder.rglob("*.txt")):
        for block in re.split(r"^== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            name, *lines = block.splitlines()
            assert name not in cases, name
            cases[name] = [text for line in lines if (text := line.partition("#")[0].strip())]
            marks[name] = [pytest.mark.slow] if path.parent.name == "slow" else []
    params = [pytest.param(_with_earlier(lines, cases), id=name, marks=marks[name]) for name, lines in cases.items()]
    # A case comes after the one that it goes on from, and so begins with a copy of its club.
    return sorted(params, key=lambda param: _setup_and_steps(*param.values))


def _with_earlier(lines, cases):
    if not lines[0].startswith("from "):
        return lines
    (earlier,) = [found for name, found in cases.items() if name.startswith(lines[0].removeprefix("from "))]
    return _with_earlier(earlier, cases) + lines[1:]


def _setup_and_steps(lines):
    setup = tuple(line for line in lines if line.split()[0] in _SETUP)
    return setup, tuple(line for line in lines if line not in setup)


def run_case(club, lines, game, player_defaults=None):
    setup, steps = _setup_and_steps(lines)
    played = _played.setdefault((game, setup), {})
    resumable = (at for at in range(len(steps)) if not _comes_before_orders(("says ", *_TOLD), steps[at:]))
    done = max((at for at in resumable if steps[:at] in played), default=0)
    if done:
        shutil.copytree(played[steps[:done]].home, club.home, dirs_exist_ok=True)
        club.now = played[steps[:done]].now
    else:
        _start(club, setup, game, player_defaults or {})
    _play(club, steps[done:])
    played[steps] = club


def _play(club, lines):
    answer, mails_before = "", 0
    for at, line in enumerate(lines):
        word, _, rest = line.partition(" ")
        if _is_orders(line):
            # Unless its mail is checked, the outbox can wait for a later tick.
            if _comes_before_orders(_TOLD, lines[at + 1 :]):
                assert club.tick() == []
                mails_before = len(club.sent())
            who = word.rstrip("!>")
            answer, stood = club.attempt(rest.replace(" | ", "\n"), None if who == GM else who)
            assert stood != word.endswith("!>"), f"{line}\n{answer}"
        elif word == "says":
            assert rest in answer, f"{line}\n{answer}"
        elif line.startswith(_TOLD):
            who, _, text = line.partition("told ")[2].partition(": ")
            assert club.tick() == []
            recent = [mail for mail in club.sent()[mails_before:] if mail.to == address_of(who)]
            heard = "\n".join(_everything_in(mail) for mail in recent)
            assert (text in heard) == (word == "told"), f"{line}\n{heard}"
        elif word == "wait":
            assert club.tick() == []
            assert club.tick(**{rest.split()[1]: int(rest.split()[0])}) == []
        else:
            assert word == "expect", line
            _expect(club.status(), rest.split(), line)
    assert club.tick() == []


def _is_orders(line):
    return line.split()[0].endswith(">")


def _comes_before_orders(checks, lines):
    return any(line.startswith(checks) for line in takewhile(lambda line: not _is_orders(line), lines))


def _start(club, lines, game, player_defaults):
    players, settings, rules, files = [], [], [], {}
    for line in lines:
        word, _, rest = line.partition(" ")
        name, _, content = rest.partition(":")
        if word == "player":
            cells = dict(cell.strip().split("=") for cell in content.split(",") if cell.strip())
            players.append({"name": name, **player_defaults, **cells})
        elif word == "file":
            files[name] = files.get(name, "") + content.strip() + "\n"
        else:
            (rules if word == "rule" else settings).append(rest)
    for name, content in files.items():
        club.write(f"campaigns/{NAME}/{name}", content)
    club.prepare(players, "\n".join([*settings, "[rules]", *rules]), game)
    club.open()


def _everything_in(mail):
    pages = [text_of(content) for name, content in mail.files.items() if re.fullmatch(r"(?!guide).*\.pdf", name)]
    return "\n".join([mail.text, *pages])


def _expect(status, words, line):
    subject = [word for word in words if "=" not in word]
    for key, wanted in (word.split("=") for word in words if "=" in word):
        if subject == ["each"]:
            found = [player[key] for player in status["players"].values()]
        elif subject[:1] == ["battle"]:
            found = next(battle for battle in status["battles"] if battle["place"] == subject[1])[key]
        else:
            found = (status["players"][subject[0]] if subject else status)[key]
        if isinstance(found, dict):
            wanted = ",".join(sorted(wanted.split(",")))
        assert _written(found) == wanted, f"{line}: {key} is {found}"


def _written(value):
    if isinstance(value, dict):
        return ",".join(sorted(f"{key}:{count}" for key, count in value.items()))
    if isinstance(value, list):
        return ",".join(item["place"] if isinstance(item, dict) else str(item) for item in value)
    return "" if value is None else str(value)
