"""The hashes that bind the dice before they are rolled. They go to the players as a file."""

from collections.abc import Sequence
from functools import cached_property

from pbm.engine.dice import commitment
from pbm.engine.notes import note
from pbm.engine.protocol import GM, Happening, View
from pbm.store import journal
from pbm.store.models import Document, Seat
from pbm.worker.campaign.referee import Referee

FILE_NAME = "dice-hashes.json"


class _NewHashes(Happening):
    """Its mail carries the file."""


def tell_new_hashes(referee: Referee) -> None:
    if not referee.finished:
        referee.happenings.append(_NewHashes(note("new_hashes", file=FILE_NAME), tuple(referee.players)))


class DiceHashes:
    """For one batch of mail."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee

    @cached_property
    def open_turns(self) -> list[View]:
        """The next turn's hash goes out too, since its first roll is made as it opens."""
        campaign = self._referee.campaign
        turns = [] if self._referee.finished else [campaign.turn, campaign.turn + 1]
        return [{"turn": turn, "hash": commitment(journal.seed(campaign, turn))} for turn in turns]

    def files_for(self, seat: Seat, heard: Sequence[Happening], has_report: bool) -> list[int]:
        """A report carries them unless its reader has them all. The GM has each turn's in its PDF."""
        is_announced = any(isinstance(one, _NewHashes) for one in heard)
        if seat.player is GM or not (has_report or is_announced):
            return []
        hashes = [one["hash"] for one in self.open_turns]
        if set(hashes) <= set(seat.told) and not is_announced:
            return []
        seat.told = hashes
        seat.save()
        return [self._stored]

    @cached_property
    def _stored(self) -> int:
        campaign, content = self._referee.campaign, {"hashes": self.open_turns}
        return Document.add(
            campaign=campaign, turn=campaign.turn, file_name=FILE_NAME, template="", language="", context=content
        )
