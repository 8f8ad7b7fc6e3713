"""Check whether the club's mail server authenticated the From address (RFC 8601)."""

import re

from pbm.mail.parsing.header_values import names_and_addresses
from pbm.mail.parsing.parsed_mail import ParsedMail

UNNAMED_SERVER = "unnamed"
"""The id to configure for Microsoft's servers. Some leave theirs out, and some sign as `_MICROSOFT`."""

_MICROSOFT = "mx.microsoft.com"
_LONGEST_REPORT = 16_000
_TOKEN = re.compile(r'\\.|[()"]|[^\\()"]+', re.DOTALL)
_PAIR = re.compile(r"(?<!\S)([\w.-]++)(?:/\d++)?\s*+=\s*+(\S*)")


def vouched_for(parsed: ParsedMail, authserv_id: str) -> bool:
    """True on a DMARC pass, or a DKIM pass aligned with the From domain.

    Only the topmost header is believed: the sender can write any of those below it, under any name.
    """
    reports, authors = parsed.headers.get("authentication-results", ()), parsed.headers.get("from", ())
    if (
        not reports
        or len(reports[0]) > _LONGEST_REPORT
        or len(authors) != 1
        or [address for _, address in names_and_addresses(authors[0])] != [parsed.sender]
    ):
        return False
    clauses = _without_comments(reports[0]).lower().split(";")
    server = [UNNAMED_SERVER] if "=" in clauses[0] else clauses[0].split()[:1]
    trusted = authserv_id.strip().lower()
    if server != [trusted] and (server, trusted) != ([_MICROSOFT], UNNAMED_SERVER):
        return False
    domain = parsed.sender.rpartition("@")[2]
    vouched = False
    for pairs in filter(None, map(_PAIR.findall, clauses)):
        result, properties = pairs[0], dict(pairs[1:])
        if result == ("dmarc", "fail"):
            return False
        if result == ("dmarc", "pass"):
            vouched |= properties.get("header.from", "").rpartition("@")[2] == domain
        elif result == ("dkim", "pass"):
            signer = properties.get("header.d") or properties.get("header.i", "").rpartition("@")[2]
            vouched |= "." in signer and f".{domain}".endswith(f".{signer}")
    return vouched


def _without_comments(value: str) -> str:
    """Remove (comments), and replace the punctuation in "quoted strings" so that it cannot be read as syntax."""
    kept: list[str] = []
    depth, in_quotes = 0, False
    for token in _TOKEN.findall(value):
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
