"""Bytes to text, for mails and files alike."""

from contextlib import suppress

_UNICODE = ("utf-8", "utf-16", "utf-16-le", "utf-16-be")
_WESTERN = "cp1252"
_POLISH = ("cp1250", "iso8859-2")
_CODE_PAGES = {"it": (_WESTERN,), "pl": _POLISH}
# Clients write these labels whatever the text is in, or they name no charset that chardet knows.
_UNHELPFUL_LABELS = ("utf-8", "replacement", "x-user-defined")


def decode_text(data: bytes, label: str = "", language: str = "en") -> str:
    """Choose among Unicode and the charset that `label` names, or else the language's code pages. Never raises."""
    # Loading chardet takes 0.2 s, nearly as long as an idle tick. ASCII with NUL or ESC may be UTF-16 or ISO-2022.
    if not (data.isascii() and (b"\0" in data or b"\x1b" in data)):
        with suppress(UnicodeDecodeError):
            return data.decode().removeprefix("\ufeff")
    import chardet
    import webencodings  # type: ignore[import-untyped]

    charsets = _CODE_PAGES.get(language, (_WESTERN, *_POLISH))
    named = webencodings.lookup(label) if label.isascii() else None
    if named and named.name not in _UNHELPFUL_LABELS:
        # A client that is not set up for Polish labels it as Western.
        is_doubtful = language == "pl" and named.codec_info.name == _WESTERN
        charsets = (_WESTERN, *_POLISH) if is_doubtful else (named.codec_info.name,)
    found = chardet.detect(
        data, include_encodings=[*_UNICODE, *charsets], no_match_encoding=charsets[0], compat_names=False
    )
    return data.decode(found["encoding"] or charsets[0], "replace").removeprefix("\ufeff")
