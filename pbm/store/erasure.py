"""Takes a departed player's addresses and mail out of the database."""

import re
from collections.abc import Collection

from pbm.store.models import Held, Incoming, Outgoing, Seat
from pbm.store.packing import unpack_all
from pbm.store.sql import database

_ERASED = "…"
_NAMING_COLUMNS = (
    ("outgoing", "context"),
    ("outgoing", "metadata"),
    ("outgoing", "text"),
    ("incoming", "text"),
    ("incoming", "content"),
    ("held", "orders"),
    ("document", "context"),
    ("seat", "news"),
)
# Mail to the GM may have named the address or passed on a message from it, and others may have had it in copy.
# A mail that is still to be read loses only the address, and keeps its orders.
_BY_ADDRESS = (
    "UPDATE incoming SET content = x'', text = '', status = 'done'"
    " WHERE status NOT IN ('new', 'review', 'replay') AND erased(content) != content",
    "DELETE FROM trouble WHERE erased(what) != what",
    "DELETE FROM outgoing WHERE template = 'mail/note.txt' AND erased(context) != context",
    *(
        f"UPDATE {table} SET {column} = erased({column}) WHERE erased({column}) != {column}"
        for table, column in _NAMING_COLUMNS
    ),
)


def erase_traces(seat: Seat) -> None:
    """A mail's fingerprint stays, so that it is not read again. The journal holds no address."""
    unpack_all()
    mails = Outgoing.select(Outgoing.recipient).where(Outgoing.seat == seat)
    addresses = {*seat.addresses, *(mail.recipient for mail in mails)}
    in_use = {address for other in Seat.select().where(Seat.status != "left") for address in other.addresses}
    Incoming.update(content=b"", text="", status="done").where(Incoming.seat == seat).execute()
    Outgoing.delete().where(Outgoing.seat == seat).execute()
    Held.delete().where(Held.seat == seat).execute()
    if gone := addresses - in_use:
        _define_erased(gone, in_use)
        for statement in _BY_ADDRESS:
            database.execute_sql(statement)
    seat.addresses = []
    seat.save()


def _define_erased(gone: Collection[str], in_use: Collection[str]) -> None:
    """Gives SQL a function that blanks these addresses. One may be a part of another, as ada@ is of nada@."""
    kept = [address for address in in_use if any(other in address for other in gone)]
    longest_first = sorted([*gone, *kept], key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, longest_first)), re.IGNORECASE | re.ASCII)

    def erased(value: str | bytes) -> str | bytes:
        text = value if isinstance(value, str) else value.decode(errors="surrogateescape")
        text = pattern.sub(lambda found: _ERASED if found[0].lower() in gone else found[0], text)
        return text if isinstance(value, str) else text.encode(errors="surrogateescape")

    database.connection().create_function("erased", 1, erased)
