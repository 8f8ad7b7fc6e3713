"""Runs every example in the guides, in order. A comment before each block says how."""

import re
import shlex

import pytest
from typer.testing import CliRunner

from pbm.cli.app import app
from pbm.engine.dice import commitment, face
from tests.support.paths import CHECKOUT

DOCS = CHECKOUT / "docs"
STEP = re.compile(r"^<!-- (.+?) -->\n(?:```\w+\n(.*?)^```$)?", re.MULTILINE | re.DOTALL)
TRANSLATED = {"gm-guide.it.md": "it", "players-guide.it.md": "it", "players-guide.pl.md": "pl"}
COMPLAINT = re.compile(
    "Not accepted|no order in|did not take|Non accettato|Non ho preso|Nie przyjęto|nie traktuję jako rozkazu"
)


@pytest.mark.parametrize(
    "guide", ["gm-guide.md", "players-guide.md", *(pytest.param(name, marks=pytest.mark.slow) for name in TRANSLATED)]
)
def test_every_example_works(club, monkeypatch, guide):
    text = (DOCS / guide).read_text(encoding="utf-8")
    steps = STEP.findall(text)
    assert 2 * sum(bool(block) for _, block in steps) == text.count("```")
    (club.home / "pbm.toml").unlink()
    monkeypatch.chdir(club.home)
    answer = ""
    for comment, block in steps:
        how, _, rest = comment.partition(": ")
        words = how.split()
        if how == "says":
            assert rest in answer
        elif how == "given":
            club.configure(f'language = "{TRANSLATED.get(guide, "en")}"')
            club.start(settings='messages = "anonymous"')
        elif how == "shell":
            monkeypatch.setenv("PBM_NOW", club.now.isoformat())
            for line in block.splitlines():
                result = CliRunner().invoke(app, shlex.split(line)[1:], catch_exceptions=False)
                assert result.exit_code == 0, f"{line}\n{result.output}"
        elif words[0] == "file":
            club.write(words[1], block)
        else:
            club.wait(hours=1)
            fresh = {"subject": "Hello"} if "new" in words else {}
            mail = club.ask(words[-1], block or rest.replace(" | ", "\n"), **fresh)
            answer = "\n".join(later.text for later in club.sent(words[-1])[club.sent(words[-1]).index(mail) :])
            assert not COMPLAINT.search(answer), f"{block}\n{answer}"


def test_the_readme_quotes_a_real_exchange(club):
    quotes = re.findall(r"(?:^>.*\n)+", (CHECKOUT / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    sentence, answer = (" ".join(re.sub(r"[>\\]", "", quote).split()) for quote in quotes)
    assert " ".join(club.start().ask("Ada", sentence).text.split()).startswith(answer)


def test_the_dice_page_gives_the_same_face_as_pbm(capsys):
    exec(re.search(r"```python\n(.*?)```", (DOCS / "dice.md").read_text(encoding="utf-8"), re.DOTALL)[1])
    assert capsys.readouterr().out.split() == [commitment("abc"), str(face("abc", "weather/1", 1, 6))]
