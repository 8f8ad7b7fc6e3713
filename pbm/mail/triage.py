"""Is a mail for the game, from a machine, or somebody else's business? The rules are in `triage.toml`."""

import fnmatch
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pbm.mail.rule_files import Table, load_rules

if TYPE_CHECKING:
    from pbm.mail.parsing.parsed_mail import ParsedMail

KINDS = ("game", "machine", "other")
FACTS = ("own", "code", "known-sender", "orders", "sentences", "join", "answers-us", "reaction", "senders-rule")

_CONDITIONS = ("sender", "subject", "text", "headers", "except_headers", "facts", "except_facts")
_OPENING = 2000
# Spam filters and gateways put tags such as [EXTERNAL] in front of a subject.
_SUBJECT_TAGS = re.compile(r"\A(?:\[[^\]]*+\]:? *+|\*++[^*]*+\*++ *+)++")


@dataclass(frozen=True)
class Verdict:
    kind: str
    rule: str


@dataclass(frozen=True)
class Rule:
    verdict: Verdict
    sender: re.Pattern[str] | None
    subject: re.Pattern[str] | None
    text: re.Pattern[str] | None
    headers: Mapping[str, re.Pattern[str]]
    except_headers: Mapping[str, re.Pattern[str]]
    facts: tuple[str, ...]
    except_facts: tuple[str, ...]

    def matches(self, parsed: "ParsedMail", facts: Callable[[str], bool]) -> bool:
        # Facts come last: they may cost the caller a query or a parse.
        return (
            (self.sender is None or self.sender.match(parsed.sender) is not None)
            and (self.subject is None or _has_subject(parsed, self.subject))
            and (self.text is None or self.text.match(" ".join(parsed.text[:_OPENING].split())) is not None)
            and (not self.headers or _has_any_header(parsed, self.headers))
            and not _has_any_header(parsed, self.except_headers)
            and all(map(facts, self.facts))
            and not any(map(facts, self.except_facts))
        )


@dataclass(frozen=True)
class Triage:
    rules: tuple[Rule, ...]

    @classmethod
    def load(cls, folders: Sequence[Path]) -> "Triage":
        return load_rules("triage.toml", folders, cls._of)

    @classmethod
    def _of(cls, file: Table) -> "Triage":
        file.allow_only(["rule"])
        entries = file.values.get("rule")
        if not isinstance(entries, list) or not entries:
            raise file.fault("there must be at least one [[rule]]")
        return cls(tuple(_read_rule(file.inner(f"rule {number}", entry)) for number, entry in enumerate(entries, 1)))

    def decide(self, parsed: "ParsedMail", facts: Callable[[str], bool]) -> Verdict:
        """The first rule that matches. Each fact is asked for only if needed, and at most once."""
        remembered = cache(facts)
        verdicts = (rule.verdict for rule in self.rules if rule.matches(parsed, remembered))
        return next(verdicts, Verdict("other", "not-for-the-game"))


def _has_subject(parsed: "ParsedMail", pattern: re.Pattern[str]) -> bool:
    return bool(pattern.match(parsed.subject) or pattern.match(_SUBJECT_TAGS.sub("", parsed.subject)))


def _has_any_header(parsed: "ParsedMail", patterns: Mapping[str, re.Pattern[str]]) -> bool:
    return any(pattern.match(value) for name, pattern in patterns.items() for value in parsed.headers.get(name, ()))


def _read_rule(table: Table) -> Rule:
    table.allow_only(("name", "kind", *_CONDITIONS))
    name, kind = table.values.get("name"), table.values.get("kind")
    if not isinstance(name, str) or not name:
        raise table.fault("name is missing")
    if not isinstance(kind, str) or kind not in KINDS:
        raise table.fault(f"kind must be one of {', '.join(KINDS)}")
    for key in ("headers", "facts"):
        # Left empty, it would make the rule catch every mail.
        if key in table.values and not table.values[key]:
            raise table.fault(f"{key} is empty")
    for fact in table.texts("facts") + table.texts("except_facts"):
        if fact not in FACTS:
            raise table.fault(f"unknown fact {fact!r}; expected one of {', '.join(FACTS)}")
    return Rule(
        verdict=Verdict(kind, name),
        sender=_wildcards(table.texts("sender")) if "sender" in table.values else None,
        subject=_wildcards(table.texts("subject")) if "subject" in table.values else None,
        text=_wildcards(table.texts("text")) if "text" in table.values else None,
        headers=_header_patterns(table, "headers"),
        except_headers=_header_patterns(table, "except_headers"),
        facts=table.texts("facts"),
        except_facts=table.texts("except_facts"),
    )


def _header_patterns(rule: Table, key: str) -> dict[str, re.Pattern[str]]:
    table = rule.inner(key, rule.values.get(key, {}))
    return {name.lower(): _wildcards(table.texts(name)) for name in table.values}


def _wildcards(patterns: Sequence[str]) -> re.Pattern[str]:
    """Only `*` is special: people write brackets and question marks in subjects."""
    translated = (fnmatch.translate(re.sub(r"[\[?]", r"[\g<0>]", pattern)) for pattern in patterns)
    return re.compile("|".join(translated) or "(?!)", re.IGNORECASE)
