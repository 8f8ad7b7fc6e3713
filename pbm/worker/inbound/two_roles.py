"""A GM who also plays has two seats, and may answer the mail of either with the orders of both."""

from dataclasses import replace

from pbm.engine.parsing.order_text import ParsedOrders
from pbm.worker.inbound.extract_orders import ExtractedOrders


def shared_out(addressed: ExtractedOrders, other: ExtractedOrders) -> list[ExtractedOrders]:
    """One mail, read as each seat's. The `other` seat gets only the lines that the `addressed` one has no use for.

    The player's orders come first, so that a move is in before a RESOLVE in the same mail.
    """
    if other.in_quote or addressed.from_responder:
        return [addressed]
    own = ParsedOrders() if addressed.in_quote else addressed.parsed_orders
    taken = [one.line for one in own.orders]
    refused = [one.line for one in own.problems if one.kind != "doubtful"]
    theirs = ParsedOrders(
        orders=[one for one in other.parsed_orders.orders if not _is_within(one.line, taken)],
        problems=[
            one
            for one in other.parsed_orders.problems
            if one.kind != "doubtful" and not _is_within(one.line, [*taken, *refused])
        ],
    )
    if not theirs.has_orders:
        return [addressed]
    given = [*(one.line for one in theirs.orders), *(one.line for one in theirs.problems)]
    mine = ParsedOrders(
        orders=[one for one in own.orders if not _is_within(one.line, given)],
        problems=[one for one in own.problems if not _is_within(one.line, given)],
    )
    if not mine.has_orders:
        return [other]
    lines = addressed.text.splitlines()
    both = [
        replace(addressed, text="\n".join(line for line in lines if not _is_within(line, given)), parsed_orders=mine),
        replace(other, text="\n".join(line for line in lines if _is_within(line, given)), parsed_orders=theirs),
    ]
    return sorted(both, key=lambda extracted: extracted.seat.player is None)


def _is_within(line: str, longer: list[str]) -> bool:
    """An order may run over several lines, as a message does."""
    return any(line.strip() == other or line.strip() in other.splitlines() for other in longer)
