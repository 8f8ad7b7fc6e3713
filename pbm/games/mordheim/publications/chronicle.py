"""The chronicle of a finished campaign binds its gazettes, from each turn's documents that the worker has kept."""

from collections.abc import Iterable

from pbm.engine.notes import note
from pbm.engine.protocol import GM, Document, PlayerId, Report, View
from pbm.games.mordheim.campaign.past_results import corrected_results
from pbm.games.mordheim.campaign.state import Campaign
from pbm.games.mordheim.publications.gazette import recalled

STANDINGS_SO_FAR = {"report": ("standings",)}


def chronicle(state: Campaign, standings: list[View], winners: list[PlayerId], *from_map: str) -> Document:
    """`from_map` are the keys of the map's view that a page draws."""
    turn = state.record.number
    view = {"turn": turn, "standings": standings, "winners": winners, "corrected": corrected_results(state)}
    return Document("chronicle", "pdf/chronicle.html", view, turn, shared=True, recalls=recalled(*from_map))


def chronicle_mails(document: Document, players: Iterable[PlayerId]) -> list[Report]:
    """Reports with no view, which the worker puts at the end of the final results."""
    return [
        Report(reader, note("subject_chronicle"), "mail/chronicle_attached.txt", {}, [document])
        for reader in (*players, GM)
    ]
