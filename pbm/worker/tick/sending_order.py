"""In which order mail is sent, and its PDFs are made."""

import json
from collections.abc import Mapping, Sequence

from pbm.store.sql import run

_LISTED = "IN (SELECT value FROM json_each(?))"


def pdfs_of(mails: Sequence[int]) -> dict[int, list[int]]:
    """The ids of the PDFs of each mail that has any."""
    carried = f"""SELECT outgoing.id, document.id FROM outgoing, json_each(documents) AS one
    JOIN document ON document.id = one.value WHERE outgoing.id {_LISTED} AND file_name LIKE '%.pdf' ORDER BY one.key"""
    pdfs: dict[int, list[int]] = {}
    for mail, document in run(carried, json.dumps(mails)).fetchall():
        pdfs.setdefault(mail, []).append(document)
    return pdfs


def quick_first(mails: list[int], pdfs: Mapping[int, list[int]]) -> list[int]:
    """Mail without PDFs goes first, but never passes an earlier mail to the same seat or address."""
    if not pdfs:
        return mails
    quick, slow, waiting = [], [], set[int | str]()
    rows = run(f"SELECT id, seat_id, recipient FROM outgoing WHERE id {_LISTED} ORDER BY id", json.dumps(mails))
    for mail, *reader in rows.fetchall():
        if mail in pdfs or not waiting.isdisjoint(reader):
            slow.append(mail)
            waiting.update(reader)
        else:
            quick.append(mail)
    return quick + slow


def pdfs_to_begin(mails: Sequence[int], pdfs: Mapping[int, list[int]]) -> list[int]:
    """As the mails need them, but the largest first: left to the end, it would keep one core busy alone."""
    needed = [document for mail in mails for document in pdfs.get(mail, ())]
    largest = f"SELECT id FROM document WHERE id {_LISTED} ORDER BY length(context) DESC LIMIT 1"
    return list(dict.fromkeys([*(document for (document,) in run(largest, json.dumps(needed))), *needed]))
