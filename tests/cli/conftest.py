import pytest
from typer.testing import CliRunner

from pbm.cli.app import app


@pytest.fixture
def answer(tmp_path, monkeypatch):
    """Runs a command as at a terminal, types these answers, and returns what it printed."""
    monkeypatch.setattr("pbm.cli.prompts.can_ask", lambda: True)

    def run(command, *answers, status=0):
        typed = "".join(f"{one}\n" for one in answers)
        result = CliRunner().invoke(app, ["--home", str(tmp_path), *command.split()], typed, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run
