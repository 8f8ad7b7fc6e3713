"""The words by which mail clients mark quotes, forwards and signatures, from `quotes.toml`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pbm.mail.rule_files import Table, load_rules

_FIELDS = ("from", "to", "copy", "date", "subject")
_LISTS = (
    *("openers", "wrote", "original", "forwarded", "forward_prefixes", "sent_from", "devices"),
    *("reacted", "disclaimers"),
    *(f"{field}_labels" for field in _FIELDS),
)


@dataclass(frozen=True)
class QuoteMarkers:
    opener: re.Pattern[str]
    wrote: re.Pattern[str]
    wrote_after_address: re.Pattern[str]
    banner: re.Pattern[str]
    """A line that announces a message; its group `forwarded` is set for a forward."""
    ruled_banner: re.Pattern[str]
    """The same between dashes, anywhere in a line."""
    forward_subject: re.Pattern[str]
    sent_from: re.Pattern[str]
    device: re.Pattern[str]
    reacted: re.Pattern[str]
    disclaimer: re.Pattern[str]
    field_of_label: Mapping[str, str]

    @classmethod
    def load(cls, folders: Sequence[Path]) -> "QuoteMarkers":
        return load_rules("quotes.toml", folders, cls._of)

    @classmethod
    def _of(cls, file: Table) -> "QuoteMarkers":
        """Every language's words apply to every mail: a player's client need not speak the player's language."""
        words: dict[str, list[str]] = {key: [] for key in _LISTS}
        for language, value in file.values.items():
            table = file.inner(f"[{language}]", value)
            table.allow_only(_LISTS)
            for key in _LISTS:
                words[key] += table.texts(key)
        any_of = {key: _any_of(phrases) for key, phrases in words.items()}
        title = f"(?:(?P<forwarded>{any_of['forwarded']})|{any_of['original']})"
        return cls(
            opener=re.compile(rf"{any_of['openers']}(?= )"),
            wrote=re.compile(rf"(?<!\w){any_of['wrote']}(?!\w)", re.IGNORECASE),
            wrote_after_address=re.compile(rf"@[\w.-]{{1,100}}+ ?>? {any_of['wrote']}:", re.IGNORECASE),
            banner=re.compile(rf"[-_=* ]*+{title}[-_=*: ]*+", re.IGNORECASE),
            ruled_banner=re.compile(rf"(?<!-)-{{3,}}+ ?{title} ?-{{3,}}+", re.IGNORECASE),
            forward_subject=re.compile(rf"(?:\[[^\]]*+\] *+)*+{any_of['forward_prefixes']} ?:", re.IGNORECASE),
            sent_from=re.compile(rf"{any_of['sent_from']}(?= )", re.IGNORECASE),
            device=re.compile(rf"(?<!\w){any_of['devices']}(?:['’]\w+|\w{{0,2}})(?!\w)", re.IGNORECASE),
            reacted=re.compile(any_of["reacted"], re.IGNORECASE),
            disclaimer=re.compile(rf"\b{_any_of(phrase.lower() for phrase in words['disclaimers'])}"),
            field_of_label={label.casefold(): field for field in _FIELDS for label in words[f"{field}_labels"]},
        )


def _any_of(phrases: Iterable[str]) -> str:
    longest_first = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    return f"(?:{'|'.join(map(re.escape, longest_first))})" if longest_first else "(?!)"
