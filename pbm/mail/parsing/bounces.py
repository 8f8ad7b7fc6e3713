"""What a bounce says about the mail that caused it."""

import quopri
import re
from itertools import islice

from pbm.mail.limits import MAX_TEXT_CHARACTERS, OverLimit
from pbm.mail.parsing.header_values import MESSAGE_ID, decode_words
from pbm.mail.parsing.message import Part, RawMail

MOST_IDS = 200

_BRACKETS_IN_HTML = {"&lt;": "<", "&gt;": ">"}
_LABELLED_ID = re.compile(r"(?:Message-ID|X-PBM):\s*+<?([!-;=?A-~]{1,250}+@[!-;=?-~]{1,250}+)", re.IGNORECASE)
_ACTION = re.compile(rb"^Action[ \t]*+:[ \t]*+(\w+)", re.IGNORECASE | re.MULTILINE)
_HARMLESS_ACTIONS = {b"delayed", b"delivered", b"deliverable", b"relayed", b"expanded"}
# Anchored, since the rest of the subject is often our own.
_HARMLESS_SUBJECT = re.compile(
    r"warning: (?:could not send|message )|(?:mail |message )?(?:delivery )?delay"
    r"|delivery status notification \((?:delay|success|relay)|successful mail delivery|return receipt"
    r"|(?:delivered|relayed|read|not read|recapitato|letto|dostarczono|przeczytano):"
    r"|recapito ritardato|opóźnion|dostarczenie opóźnione",
    re.IGNORECASE,
)


def mentioned_ids(raw: bytes) -> list[str]:
    """Whatever is shaped like a Message-ID, with its angle brackets; those labelled as one come first."""
    text = returned_text(raw)
    labelled = [f"<{found[1]}>" for found in islice(_LABELLED_ID.finditer(text), MOST_IDS // 2)]
    return list(dict.fromkeys(labelled + MESSAGE_ID.findall(text)))[:MOST_IDS]


def returned_text(raw: bytes) -> str:
    """The headers and the text of a bounce and of the mail inside it, to be searched."""
    message = _parse_within_limits(raw)
    texts = [value for name in ("in-reply-to", "references") for value in message.headers().get(name, ())]
    texts += [decode_words(part.header("subject")) for part in message.walk()]
    room = 4 * MAX_TEXT_CHARACTERS
    for part in message.walk():
        texts += [f"{name}: {value}" for name, values in part.headers().items() for value in values]
        if room > 0 and not part.children and part.content_type.startswith(("text/", "message/", "multipart/")):
            content = part.content[: min(room, MAX_TEXT_CHARACTERS)]
            room -= len(content)
            # A returned mail may be pasted into the text with its own encoding still on.
            texts += [content.decode("latin-1"), quopri.decodestring(content).decode("latin-1")]
    text = "\n".join(texts)
    for entity, bracket in _BRACKETS_IN_HTML.items():
        text = text.replace(entity, bracket)
    return text


def is_delay(raw: bytes) -> bool:
    """Whether this is only a warning of delay, or a receipt: no failure."""
    message = _parse_within_limits(raw)
    actions: set[bytes] = set()
    for part in message.own_parts():
        if part.content_type.endswith("disposition-notification"):
            return True
        if part.content_type.endswith("delivery-status"):
            actions.update(action.lower() for action in _ACTION.findall(part.content))
    if actions:
        return actions <= _HARMLESS_ACTIONS
    return _HARMLESS_SUBJECT.match(decode_words(message.header("subject"))) is not None


def _parse_within_limits(raw: bytes) -> Part:
    mail = RawMail(raw)
    try:
        return mail.parse()
    except OverLimit:
        return mail.parse_headers(MAX_TEXT_CHARACTERS)
