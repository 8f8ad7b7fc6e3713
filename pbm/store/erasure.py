"""Takes a departed player's addresses and mail out of the database."""

from pbm.store.models import Held, Incoming, Outgoing, Seat, database

# Mail to the GM may have named the address or passed on a message from it, and the GM's own mail may name it too.
_BY_ADDRESS = (
    "UPDATE incoming SET content = x'', text = '', status = 'done' WHERE instr(lower(CAST(content AS TEXT)), ?1)",
    "DELETE FROM trouble WHERE instr(what, ?1)",
    "DELETE FROM outgoing WHERE template = 'mail/note.txt' AND instr(context, ?1)",
    *(
        f"UPDATE {table} SET {column} = replace({column}, ?1, '…') WHERE instr({column}, ?1)"
        for table, column in (
            ("outgoing", "context"),
            ("outgoing", "text"),
            ("incoming", "text"),
            ("held", "orders"),
            ("document", "context"),
            ("seat", "news"),
        )
    ),
)


def erase_traces(seat: Seat) -> None:
    """A mail's fingerprint stays, so that it is not read again. The journal holds no address."""
    mails = Outgoing.select(Outgoing.recipient).where(Outgoing.seat == seat)
    addresses = {*seat.addresses, *(mail.recipient for mail in mails)}
    in_use = {address for other in Seat.select().where(Seat.status != "left") for address in other.addresses}
    Incoming.update(content=b"", text="", status="done").where(Incoming.seat == seat).execute()
    Outgoing.delete().where(Outgoing.seat == seat).execute()
    Held.delete().where(Held.seat == seat).execute()
    for address in addresses - in_use:
        for statement in _BY_ADDRESS:
            database.execute_sql(statement, [address])
    seat.addresses = []
    seat.save()
