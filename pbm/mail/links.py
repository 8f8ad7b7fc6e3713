"""Build mailto: links, and undo what mail apps make of them."""

import re
from urllib.parse import quote, unquote

from pbm.mail.clean_text import clean

# Bounded, and anchored at the start of a word, so that a long mail is scanned once.
_QUOTED_LINK = re.compile(
    r"[<(\[]?(?<![\w.+%-])(?:mailto:)?[\w.+%-]{1,200}+@[\w.%-]{1,255}+\?subject=[^\s<>()\[\]]*+[>)\]]?", re.IGNORECASE
)
_STILL_ENCODED = re.compile(r"^(?!.*://)(?:[A-Z%]\S*%20|.*%0[AD]).*", re.MULTILINE)


def mailto(address: str, subject: str, lines: list[str], in_reply_to: str) -> str:
    """RFC 6068. The body ends in an empty line, or a phone's signature would run on from the last order."""
    fields = {"subject": subject, "body": "\r\n".join([*lines, "", ""]), "In-Reply-To": in_reply_to}
    query = "&".join(f"{name}={quote(value, safe='')}" for name, value in fields.items())
    return f"mailto:{quote(address, safe='@')}?{query}"


def without_links(text: str) -> str:
    """Remove quoted mailto: links: they contain a player's code and an order that was not given."""
    return _QUOTED_LINK.sub("", text) if "?" in text else text


def percent_decoded(text: str) -> str:
    """Some apps put a link's subject and body into the mail without decoding them."""
    return _STILL_ENCODED.sub(lambda line: clean(unquote(line[0])), text) if "%" in text else text
