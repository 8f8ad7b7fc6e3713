"""Whose mail must pass before a refusal is blamed on one address, and not on the club's account."""

from collections.abc import Sequence

from pbm.store.models import Outgoing, Seat
from pbm.store.sql import marks, run
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import Club
from pbm.worker.runtime.outbox import UNSENT


def witnesses_for(club: Club, refused: str) -> list[str]:
    """Other players, if there are any: mail that reaches only the GM tells nobody of a deadline.

    A blocked account can often still write to its own domain, so only addresses outside it count, if there are any.
    """
    own_domain = club.settings.address.rpartition("@")[2].lower()
    seats = Seat.where("status = 'active' ORDER BY id DESC")
    others = [(seat.addresses[0], seat.player) for seat in seats if seat.addresses[0] != refused]
    outside = [(address, player) for address, player in others if address.rpartition("@")[2] != own_domain]
    best = [(address, player) for address, player in outside if player] or outside or others
    addresses = dict.fromkeys(address for address, _ in best)
    # Those in trouble come last, but they come: a blocked account may have bounced everybody's mail.
    return sorted(addresses, key=lambda address: incidents.exists(incidents.unreachable_key(address)))


def has_untried_mail(addresses: Sequence[str]) -> bool:
    return bool(Outgoing.where(f"{UNSENT} AND tries = 0 AND recipient IN {marks(addresses)} LIMIT 1", *addresses))


def release_waiting_news(club: Club) -> None:
    """A notice may have gone alone. Whether this news passes shows whose fault its refusal was."""
    run("UPDATE outgoing SET next_try_at = ? WHERE status = 'waiting'", club.now)
