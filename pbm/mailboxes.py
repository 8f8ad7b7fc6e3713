"""Where mail to an address lands."""


def mailbox_of(address: str) -> str:
    """The address in lower case and without its plus-tag."""
    address = address.strip().lower()
    local, at, domain = address.rpartition("@")
    return f"{local.partition('+')[0] or local}@{domain}" if at else address
