"""Stores the documents that go with a batch of mail."""

import re

from pbm.engine import protocol
from pbm.engine.dice import commitment
from pbm.engine.protocol import GM, PICTURE, SPREADSHEET, View
from pbm.store import journal
from pbm.store.models import Document, Seat
from pbm.worker.campaign.referee import Referee
from pbm.worker.outbound.contexts import common_context


class Attachments:
    """Stores each document once for each language, however many mails carry it."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._ids: dict[tuple[int, str], int] = {}
        campaign = referee.campaign
        published = [[turn] for turn in referee.closed_turns]
        if referee.game.hides_dice:
            published = [list(range(campaign.turn + 1))] if published and referee.finished else []
        self.dice_files = [
            Document.add(
                campaign=campaign, turn=turns[-1], file_name="dice.json", template="", language="", context=dice
            )
            for turns in published
            if (dice := journal.dice_file(campaign, turns)).rolls
        ]

    def stored(self, document: protocol.Document, seat: Seat) -> int:
        key = (id(document), seat.language)
        if key not in self._ids:
            name = re.sub(r"[^\w-]+", "_", document.name)
            if document.shared and seat.language != self._referee.campaign.language:
                name += f".{seat.language}"
            suffix = document.template if document.template in (SPREADSHEET, PICTURE) else "pdf"
            self._ids[key] = Document.add(
                campaign=self._referee.campaign,
                turn=document.turn,
                file_name=f"{name}.{suffix}",
                template=document.template,
                language=seat.language,
                context=self._context(document, seat),
                inline=document.inline,
                recalls=document.recalls,
            )
        return self._ids[key]

    def _context(self, document: protocol.Document, seat: Seat) -> View:
        referee, campaign = self._referee, self._referee.campaign
        context = {"campaign": campaign.name, "names": referee.game.names(referee.state), "view": document.view}
        if document.shared or seat.player is not GM:
            return context
        return {
            **common_context(referee, seat),
            **context,
            "rolls": [] if referee.game.hides_dice and not referee.finished else journal.rolls(campaign, document.turn),
            "commitment": commitment(journal.seed(campaign, document.turn)),
            "interventions": journal.entries(campaign, document.turn, journal.INTERVENTION),
            "physical_rolls": campaign.physical_rolls,
        }
