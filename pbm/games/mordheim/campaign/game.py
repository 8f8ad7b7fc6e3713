"""The part of the engine's Game protocol that is the same in every Mordheim campaign."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

from pbm import shipped
from pbm.engine.orders import Order
from pbm.engine.protocol import Game, PlayerId, Refusal, Viewer
from pbm.engine.setup import Upload
from pbm.games.mordheim.campaign import free_text, roster_folder
from pbm.games.mordheim.campaign.state import CampaignState
from pbm.games.mordheim.roster_io import roster_files
from pbm.games.mordheim.warband.context import WarbandContext


class MordheimGame(Game[CampaignState]):
    common_templates: Sequence[Path] = (shipped.TEMPLATES / "mordheim",)
    common_words: Sequence[Path] = (roster_folder.WORDS,)

    @abstractmethod
    def reading_desk(self, state: CampaignState, player: PlayerId) -> WarbandContext:
        """On the terms that this warband has earned, with dice that count for nothing."""

    def refine(self, state: CampaignState, speaker: Viewer, given: Order) -> Order | None:
        if speaker is None:
            return None
        band = state.players.get(speaker)
        return free_text.refine(state.book, band, lambda: self.reading_desk(state, speaker), given)

    def roll_subject(self, state: CampaignState, player: PlayerId, typed: str) -> str:
        return free_text.member_meant(state.book, state.players.get(player), typed)

    def lines_from(self, state: CampaignState, upload: Upload) -> Sequence[str] | Refusal:
        try:
            return roster_files.lines_from(state.book, upload)
        except Refusal as refusal:
            return refusal
