"""Folders that tests read."""

from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
# Real mail and rosters hold real names and addresses, so they are kept outside the repository.
SHARED = CHECKOUT.parent / "shared"
