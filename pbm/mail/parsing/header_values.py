"""Subjects, addresses and Message-IDs from header values."""

import re
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import getaddresses, quote

from pbm.decoding import decode_text
from pbm.mail.clean_text import one_line

MESSAGE_ID = re.compile(r"<[!-;=?A-~]{1,250}@[!-;=?-~]{1,250}>")

# `decode_header` takes quadratic time on unfinished encoded words.
_LONGEST_VALUE = 2000
_ADDRESS = re.compile(r'[^\s<>()\[\],;:"\\@]{1,64}@[\w-]+(?:\.[\w-]+)*')
_ASCII_RUN = re.compile(r"[!-~][ -~]*")
_UNQUOTED_NAME = re.compile(r'([^<>"]*+)(<[^<>]*+>)')


def decode_words(value: str, language: str = "en") -> str:
    """Decode RFC 2047 encoded words, and return one line."""
    value = one_line(value[:_LONGEST_VALUE])
    # `decode_header` garbles unencoded text that is not ASCII, so it gets only the ASCII stretches.
    return one_line(_ASCII_RUN.sub(lambda run: _decode_ascii(run[0], language), value))


def _decode_ascii(text: str, language: str) -> str:
    try:
        chunks = decode_header(text)
    except HeaderParseError:
        return text
    if isinstance(chunks[0][0], str):
        return text
    return "".join(decode_text(data, (charset or "").partition("*")[0], language) for data, charset in chunks)


def names_and_addresses(value: str) -> list[tuple[str, str]]:
    """The undecoded display name and lower-case address of each valid mailbox in a header such as From."""
    value = value[:_LONGEST_VALUE]
    # Clients leave commas, brackets and "@" in a name unquoted, which would read as further addresses.
    # Some also leave out the angle brackets.
    if found := _UNQUOTED_NAME.fullmatch(value):
        value = f'"{quote(found[1].strip())}" {found[2]}'
    elif not re.search(r'[<"(]', value):
        value = ",".join(value.split())
    try:
        pairs = getaddresses([value])
    except RecursionError:  # deeply nested comments
        return []
    return [(name, address.lower()) for name, address in pairs if _ADDRESS.fullmatch(address)]
