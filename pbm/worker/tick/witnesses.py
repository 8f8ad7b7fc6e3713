"""Whose mail must pass before a refusal is blamed on one address, and not on the club's account."""

from pbm.store.models import Seat
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import Club


def witnesses_for(club: Club, refused: str) -> list[str]:
    """Other players, if there are any: mail that reaches only the GM tells nobody of a deadline.

    A blocked account can often still write to its own domain, so addresses outside it come first.
    """
    own_domain = club.settings.address.rpartition("@")[2].lower()
    others = [
        (seat.addresses[0], seat.player)
        for seat in Seat.where("status = 'active' ORDER BY id DESC")
        if seat.addresses[0] != refused and not incidents.exists(incidents.unreachable_key(seat.addresses[0]))
    ]
    outside = [(address, player) for address, player in others if address.rpartition("@")[2] != own_domain]
    best = [(address, player) for address, player in outside if player] or outside or others
    return list(dict.fromkeys(address for address, _ in best))
