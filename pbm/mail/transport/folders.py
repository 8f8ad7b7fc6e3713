"""The folders in which an order may end up, and those that hold only the club's own writing."""

from collections.abc import Collection, Sequence

_OUTGOING_FLAGS = {b"\\sent", b"\\drafts"}
_MISFILED_FLAGS = {b"\\junk", b"\\spam", b"\\archive", b"\\all", b"\\allmail", b"\\trash"}
_OUTGOING_NAMES = {
    *("sent", "sent items", "sent mail", "sent messages", "drafts", "draft", "outbox", "templates"),
    *("posta inviata", "inviata", "inviate", "inviati", "elementi inviati", "bozze", "posta in uscita"),
    *("wysłane", "elementy wysłane", "robocze", "wersje robocze", "kopie robocze", "szkice"),
}
_ARCHIVE_NAMES = {"archive", "archives", "archivio", "archivi", "archiwum"}
_MISFILED_NAMES = {
    *("junk", "junk email", "junk e-mail", "junk mail", "spam", "bulk", "bulk mail", "all mail"),
    *("trash", "bin", "deleted", "deleted items", "deleted messages"),
    *("posta indesiderata", "indesiderata", "tutti i messaggi", "cestino", "posta eliminata", "elementi eliminati"),
    *("wiadomości-śmieci", "niechciane", "wszystkie", "kosz", "usunięte", "elementy usunięte"),
    *_ARCHIVE_NAMES,
}
_ROOTS = {"inbox", "[gmail]", "[google mail]"}


def is_outgoing(path: Sequence[str], flags: Collection[bytes] = ()) -> bool:
    """`path` is the folder's name, split at each level. Flags are in lower case."""
    return not _OUTGOING_FLAGS.isdisjoint(flags) or any(name.casefold() in _OUTGOING_NAMES for name in path)


def may_hold_misfiled_mail(path: Sequence[str], flags: Collection[bytes]) -> bool:
    """Junk, Archive or Trash. Names count beside flags, because mail clients make such folders of their own."""
    if is_outgoing(path, flags):
        return False
    names = [name.casefold() for name in path]
    if len(names) > 1 and names[0] in _ROOTS:
        del names[0]
    # Thunderbird archives into one subfolder a year.
    by_name = names[0] in (_MISFILED_NAMES if len(names) == 1 else _ARCHIVE_NAMES)
    return by_name or not _MISFILED_FLAGS.isdisjoint(flags)
