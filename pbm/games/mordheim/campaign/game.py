"""The part of the engine's Game protocol that is the same in every Mordheim campaign."""

from collections.abc import Sequence
from pathlib import Path

from pbm import shipped
from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import Game, Names, PlayerId, Refusal, Viewer
from pbm.engine.setup import Upload
from pbm.games.mordheim.campaign import roster_folder, said_back
from pbm.games.mordheim.campaign.battle import AGREEING
from pbm.games.mordheim.campaign.state import CampaignState
from pbm.games.mordheim.campaign.text_names import text_names
from pbm.games.mordheim.orders import choices
from pbm.games.mordheim.roster_io import roster_files
from pbm.games.mordheim.warband.text_orders import TextSpec, roster_of


class MordheimGame(Game[CampaignState]):
    common_templates: Sequence[Path] = (shipped.TEMPLATES / "mordheim",)
    common_words: Sequence[Path] = (roster_folder.WORDS,)

    def refine(self, state: CampaignState, speaker: Viewer, given: Order) -> Order | None:
        spec = next((spec for spec in self.orders if spec.word == given.word and isinstance(spec, TextSpec)), None)
        if speaker is None or spec is None:
            return None
        try:
            return spec.recognise(state.rulebook, state.players.get(speaker), given)
        except Refusal as refusal:
            # A name with two meanings is surely meant as an order, and its owner must be asked.
            return given if refusal.kind == "ambiguous" else None

    def text_names(self, state: CampaignState, player: PlayerId) -> Names:
        return text_names(state.rulebook, state.players.get(player))

    def consequences(self, state: CampaignState, player: PlayerId, orders: Sequence[Order]) -> Sequence[Note]:
        is_agreeing = any(one.word in AGREEING for one in orders)
        agreed = [
            note("would_agree", place=battle.place, result=claim.as_note())
            for battle in (state.record.battles if is_agreeing else ())
            if not battle.result and (claim := battle.standing_claim) and player in state.speakers_for(battle.silent)
        ]
        return [*agreed, *choices.questions_answered(state.rulebook, state.players[player], orders)]

    def in_language(self, state: CampaignState, player: PlayerId, given: Order, language: str) -> Order:
        return said_back.in_language(state.rulebook, state.players.get(player), given, language)

    def roll_subject(self, state: CampaignState, player: PlayerId, typed: str) -> str:
        return roster_of(state.players.get(player)).named(state.rulebook, typed).name

    def lines_from(self, state: CampaignState, upload: Upload) -> Sequence[str | Note] | Refusal:
        try:
            return roster_files.lines_from(state.rulebook, upload)
        except Refusal as refusal:
            return refusal
