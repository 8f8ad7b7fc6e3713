"""A command whose output cannot be written."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_not_called_a_fault_in_pbm():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "pbm", "--version"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert result.returncode != 0
    assert result.stderr.startswith("The system refused: [Errno 28]")
