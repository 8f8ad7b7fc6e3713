"""Convert addresses to the ASCII form that SMTP needs."""

import re

_ADDRESS = re.compile(r"([A-Za-z0-9.!#$%&'*+/=?^_`{|}~-]{1,64})@([\w.-]{1,253})")


def ascii_address(address: str) -> str | None:
    """The address with its domain in ASCII, or None if it is not one plain address that any server accepts."""
    found = _ADDRESS.fullmatch(address)
    if found is None:
        return None
    try:
        return f"{found[1]}@{found[2].encode('idna').decode()}"
    except UnicodeError:
        return None
