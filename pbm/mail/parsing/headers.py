"""Header values. The standard library's parsers raise, or take quadratic time, on malformed ones."""

import re
from urllib.parse import unquote

from pbm.mail.parsing.charsets import decode, one_line
from pbm.mail.parsing.encodings import from_base64, from_quoted_printable

MESSAGE_ID = re.compile(r"<[!-;=?A-~]{1,250}@[!-;=?-~]{1,250}>")

LONGEST_VALUE = 16_000
_ENCODED_WORD = re.compile(r"=\?([^?\s]{1,40})\?([bBqQ])\?([^?]*)\?=")
_PARAMETER = re.compile(r';\s*+([\w.-]++)(\*\d*+\*?)?\s*+=\s*+(?:"((?:[^"\\]|\\.)*+)"?|([^;]*))')
_TOKEN = re.compile(r'\\.|[()"]|[^\\()"]+', re.DOTALL)
_ADDRESS = re.compile(r'[^\s<>()\[\],;:"\\@]{1,64}@[\w-]+(?:\.[\w-]+)*')
_BRACKETED = re.compile(r"<([^<>]*)>")


def decoded_words(value: str, language: str = "en") -> str:
    """Undo RFC 2047 encoding, and give one line."""
    value = value[:LONGEST_VALUE]
    pieces: list[str] = []
    # Neighbouring words are decoded together, since clients split characters across them.
    pending, pending_charset, position = b"", "", 0
    for word in _ENCODED_WORD.finditer(value):
        gap, charset = value[position : word.start()], word[1].partition("*")[0].lower()
        if gap.strip() or charset != pending_charset:
            pieces += [decode(pending, pending_charset, language), gap if gap.strip() else ""]
            pending = b""
        payload = word[3].encode()
        pending += from_base64(payload) if word[2] in "bB" else from_quoted_printable(payload, header=True)
        pending_charset, position = charset, word.end()
    return one_line("".join([*pieces, decode(pending, pending_charset, language), value[position:]]))


def with_parameters(value: str) -> tuple[str, dict[str, str]]:
    """Split `text/plain; charset=x` into its lower-cased main value and its parameters."""
    value = value[:LONGEST_VALUE]
    parameters: dict[str, str] = {}
    for name, continuation, quoted, bare in _PARAMETER.findall(value):
        text = quoted or bare.strip()
        if continuation:
            parameters[name.lower()] = parameters.get(name.lower(), "") + unquote(text)
        else:
            parameters.setdefault(name.lower(), text)
    return re.split(r"[;\s(]", value.strip(), maxsplit=1)[0].lower(), parameters


def without_comments(value: str) -> str:
    """Drop (comments), and defuse "quoted strings" so that nothing inside one reads as syntax."""
    kept: list[str] = []
    depth, in_quotes = 0, False
    for token in _TOKEN.findall(value[:LONGEST_VALUE]):
        if token == '"' and not depth:
            in_quotes = not in_quotes
        elif in_quotes:
            kept.append(re.sub(r"[^\w.+-]", "_", token))
        elif token == "(":
            depth += 1
        elif token == ")" and depth:
            depth -= 1
            kept.append(" ")
        elif not depth:
            kept.append(token)
    return "".join(kept)


def addresses(value: str) -> list[str]:
    """The lower-cased addresses in a From-like header. One that is only shown as a name is not among them."""
    plain = without_comments(value)
    candidates = _BRACKETED.findall(plain) or re.split(r"[\s,;:<>]+", plain)
    return [address.lower() for address in map(str.strip, candidates) if _ADDRESS.fullmatch(address)]


def message_ids(value: str) -> list[str]:
    """Well-formed ids, with their angle brackets."""
    return MESSAGE_ID.findall(value)
