"""Which parts of a message are its text."""

import re
from dataclasses import dataclass, field

from pbm.decoding import decode_text
from pbm.mail.clean_text import clean
from pbm.mail.limits import MAX_HTML_TAGS, MAX_TEXT_CHARACTERS, OverLimit
from pbm.mail.parsing.flowed import unwrap
from pbm.mail.parsing.html_text import html_to_text
from pbm.mail.parsing.message import ENCLOSED_MESSAGES, Part

_META_CHARSET = re.compile(rb"charset\s*+=\s*+[\"']?([\w-]{1,40})", re.IGNORECASE)
# Exchange turns whatever follows an inline image into an attachment with such a name.
_DETACHED_TEXT = re.compile(r"ATT\d+\.htm", re.IGNORECASE)
_LONGEST_PLACEHOLDER = 200
_DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".yml", ".yaml", ".mordheim")
_DOCUMENT_SUFFIXES = (
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".xls", ".xlsm", ".ods", ".numbers"),
    *(".json", ".ros", ".rosz", ".zip"),
)
_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".heic", ".webp")
# Anything smaller that the text refers to is a logo.
_SMALLEST_INLINE_PHOTO = 50_000
# The kinds of part that hide a mail's whole text, and the id of each.
_WRAPPERS = {
    "application/ms-tnef": "winmail",
    "application/vnd.ms-tnef": "winmail",
    "application/pkcs7-mime": "signed-or-encrypted",
    "application/x-pkcs7-mime": "signed-or-encrypted",
    "application/pgp-encrypted": "signed-or-encrypted",
    "winmail.dat": "winmail",
    "smime.p7m": "signed-or-encrypted",
}
_GMAIL_REACTION = "text/vnd.google.email-reaction+json"


@dataclass
class Body:
    inline: list[str] = field(default_factory=list)
    attached: list[str] = field(default_factory=list)
    enclosed: list[str] = field(default_factory=list)
    """The text of attached messages."""
    files: list[tuple[str, bytes]] = field(default_factory=list)
    """Attached sheets and data files, with their names."""
    unopened: list[str] = field(default_factory=list)
    """The names of attached documents and photos, which pbm cannot read."""
    wrapper: str = ""
    """The id of a format that may hide text, such as Outlook's winmail.dat."""
    is_reaction: bool = False


def read_body(message: Part, language: str) -> Body:
    """Raises OverLimit."""
    body = _Reader(language).read(message)
    for part in message.own_parts():
        kind, name = part.content_type, part.file_name
        if _is_data_file(part):
            body.files.append((name, part.content))
        elif wrapper := _WRAPPERS.get(kind) or _WRAPPERS.get(name.lower()):
            body.wrapper = wrapper
        elif name.lower().endswith(_DOCUMENT_SUFFIXES):
            body.unopened.append(name)
        elif name.lower().endswith(_PHOTO_SUFFIXES):
            if "content-id" not in part or len(part.content) >= _SMALLEST_INLINE_PHOTO:
                body.unopened.append(name)
        elif kind == _GMAIL_REACTION or part.get_content_disposition() == "reaction":  # RFC 9078
            body.is_reaction = True
    return body


class _Reader:
    def __init__(self, language: str) -> None:
        self._language = language
        self._characters_left = MAX_TEXT_CHARACTERS
        self._tags_left = MAX_HTML_TAGS

    def read(self, part: Part) -> Body:
        body = Body()
        if part.content_type == "multipart/alternative" and part.children:
            return self._best_alternative(part.children)
        for child in part.children:
            inner = self.read(child)
            if part.content_type in ENCLOSED_MESSAGES:
                body.enclosed += inner.inline + inner.attached
            else:
                body.inline += inner.inline
                body.attached += inner.attached
            body.enclosed += inner.enclosed
        if part.children:
            return body
        # A multipart in which no part was found is read as it stands.
        is_plain = part.content_type == "text/plain" or part.content_type.startswith("multipart/")
        if _is_data_file(part):
            return body
        if part.is_attachment and (is_plain or part.file_name.lower().endswith(".txt")):
            body.attached.append(self._plain(part))
        elif is_plain:
            body.inline.append(self._plain(part))
        elif part.content_type == "text/html" and (not part.is_attachment or _DETACHED_TEXT.match(part.file_name)):
            body.inline.append(self._html(part))
        return body

    def _best_alternative(self, alternatives: list[Part]) -> Body:
        """Plain text, unless it is empty or only says that the message is in HTML."""
        best = Body()
        for part in sorted(alternatives, key=lambda part: part.content_type != "text/plain"):
            body = self.read(part)
            text = "".join(body.inline + body.attached).strip()
            if text:
                best = body
                if len(text) > _LONGEST_PLACEHOLDER or "html" not in text.lower():
                    break
        return best

    def _plain(self, part: Part) -> str:
        content = part.content
        if len(content) > 4 * self._characters_left:
            raise OverLimit("too-much-text")
        text = self._counted(decode_text(content, part.parameter("charset"), self._language))
        if part.parameter("format").lower() == "flowed":
            delete_space = part.parameter("delsp").lower() == "yes"
            text = unwrap(text.replace("\r\n", "\n"), delete_space=delete_space)
        return clean(text)

    def _html(self, part: Part) -> str:
        content = part.content
        self._tags_left -= content.count(b"<")
        if self._tags_left < 0:
            raise OverLimit("too-much-text")
        in_page = _META_CHARSET.search(content, 0, 2048)
        charset = part.parameter("charset") or (in_page[1].decode() if in_page else "")
        return clean(self._counted(html_to_text(decode_text(content, charset, self._language))))

    def _counted(self, text: str) -> str:
        self._characters_left -= len(text)
        if self._characters_left < 0:
            raise OverLimit("too-much-text")
        return text


def _is_data_file(part: Part) -> bool:
    return part.file_name.lower().endswith(_DATA_SUFFIXES)
