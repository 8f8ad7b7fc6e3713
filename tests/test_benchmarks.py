import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.servers import dovecot_available


@pytest.mark.slow
def test_the_benchmarks_still_run():
    if not dovecot_available():
        pytest.skip("Dovecot 2.3 is not installed")
    command = [sys.executable, "-m", "benchmarks", "orders", "rules", "--scale", "0.01"]
    table = subprocess.check_output(command, cwd=Path(__file__).parent.parent, text=True)
    assert "| 100 order mails: stored, applied, receipts queued |" in table
    assert "| The rules core, 10 players" in table
