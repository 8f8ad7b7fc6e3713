"""In which order mail is sent, and its PDFs are made."""

import json
from collections.abc import Sequence

from pbm.store.models import Outgoing
from pbm.store.sql import run
from pbm.worker.runtime.outbox import NOTE, RECEIPT, parts_of

_LISTED = "IN (SELECT value FROM json_each(?))"
# Enough to keep the pool busy. Filling everybody's templates at once would hold up the first mail.
_PDFS_AHEAD = 8


class SendingOrder:
    """First the mail without PDFs, then that of the seats which are owed a receipt, and then the rest.

    A seat's mails keep their order, as the latest says how things stand. Only a note, which does not, may pass.
    """

    def __init__(self, mails: list[int], room: int | None) -> None:
        """`room` is how many of them the sending limit allows."""
        self._pdfs = _pdfs_of(mails)
        quick, answers, rest = _by_haste(mails, self._pdfs) if self._pdfs else (mails, [], [])
        self.mails = [*quick, *answers, *rest]
        allowed = set(self.mails[:room])
        first, later = (
            [pdf for mail in some if mail in allowed for pdf in self._pdfs.get(mail, ())] for some in (answers, rest)
        )
        # Left to the end, the largest would keep one core busy alone.
        self._to_make = list(dict.fromkeys([*first, *_largest(later), *later]))

    def pdfs_to_begin(self, mail: int) -> list[int]:
        """Before this mail is sent: its own, and the next few."""
        places = [at for at, pdf in enumerate(self._to_make) if pdf in self._pdfs.get(mail, ())]
        return self._to_make[: places[-1] + 1 + _PDFS_AHEAD] if places else []


def _pdfs_of(mails: Sequence[int]) -> dict[int, list[int]]:
    """The ids of the PDFs of each mail that has any."""
    carried = f"""SELECT outgoing.id, document.id FROM outgoing, json_each(documents) AS one
    JOIN document ON document.id = one.value WHERE outgoing.id {_LISTED} AND file_name LIKE '%.pdf' ORDER BY one.key"""
    pdfs: dict[int, list[int]] = {}
    for mail, document in run(carried, json.dumps(mails)).fetchall():
        pdfs.setdefault(mail, []).append(document)
    return pdfs


def _by_haste(mails: Sequence[int], pdfs: dict[int, list[int]]) -> tuple[list[int], list[int], list[int]]:
    quick, slow, waiting, answered = [], [], set(), set()
    rows = run(f"SELECT id, seat_id, template FROM outgoing WHERE id {_LISTED} ORDER BY id", json.dumps(mails))
    for mail, seat, template in rows.fetchall():
        if mail in pdfs or (seat in waiting and template != NOTE):
            slow.append((mail, seat))
            waiting.add(seat)
            if any(part.template == RECEIPT for part in parts_of(Outgoing.get_by_id(mail))):
                answered.add(seat)
        else:
            quick.append(mail)
    answers = [mail for mail, seat in slow if seat in answered]
    return quick, answers, [mail for mail, seat in slow if seat not in answered]


def _largest(documents: Sequence[int]) -> list[int]:
    largest = f"SELECT id FROM document WHERE id {_LISTED} ORDER BY length(context) DESC LIMIT 1"
    return [document for (document,) in run(largest, json.dumps(documents))] if documents else []
