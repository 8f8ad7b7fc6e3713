"""A warband's full log and ledger of one turn. They are for its player and the GM, so never in a shared document."""

from collections.abc import Sequence

from pbm.engine.protocol import GM, Document, View, Viewer

_KEYS = ("player", "name", "index", "log", "ledger", "opening_gold", "gold", "debt")


def _logs(turn: int, accounts: Sequence[View]) -> View | None:
    bands = [{key: band[key] for key in _KEYS} for band in accounts if band["log"] or band["ledger"]]
    return {"turn": turn, "bands": bands} if bands else None


def map_and_log(chart: Document, turn: int, account: View) -> Document:
    """The log is the map's second page, which is quicker to make than a PDF of its own."""
    if not (logs := _logs(turn, [account])):
        return chart
    view = {**chart.view, "logs": logs}
    return Document(f"map-{account['player']}", "pdf/map_and_log.html", view, chart.turn, inline=True)


def log_so_far(viewer: Viewer, turn: int, accounts: Sequence[View]) -> list[Document]:
    logs = _logs(turn, accounts)
    return [Document("log" if viewer is GM else f"log-{viewer}", "pdf/log.html", logs, turn)] if logs else []
