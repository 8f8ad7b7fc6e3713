"""Slots whose value stands elsewhere in the text: a list that follows, a name given before, or a correction."""

import re
from collections.abc import Callable, Iterator, Sequence

from pbm.engine.sentences.matching import Match, domain_of
from pbm.engine.sentences.names import FAINT, Mention
from pbm.engine.sentences.new_names import NEW_NAME
from pbm.engine.sentences.words import Word

IMPLIED_SLOT = re.compile(r"\{(\w+)([*^])\}")
_FARTHEST_NAMED = 30
_FARTHEST_CORRECTED = 8
_Starting = dict[int, dict[str, Mention]]


def fill_named_before(chosen: Sequence[Match], mentions: Sequence[Mention]) -> None:
    """{member^} is the one last named."""
    starting = _still_free(mentions, [match for match in chosen if match.row.kind == "order"])
    for match in chosen:
        for domain in (domain for domain, sign in IMPLIED_SLOT.findall(match.row.meaning) if sign == "^"):
            last = next(_among(starting, domain, range(match.start, match.start - _FARTHEST_NAMED, -1)), None)
            match.implied[domain] = list(last.ids) if last else []


def fill_lists(
    meant: Sequence[Match],
    chosen: Sequence[Match],
    mentions: Sequence[Mention],
    words: Sequence[Word],
    group_of: Callable[[str], str],
) -> None:
    """{item*} is every such name up to the next order of the group, or to a line that is about somebody new."""
    starting, ends = _still_free(mentions, meant), dict[str, int]()
    opening = {at for at, word in enumerate(words) if at and words[at - 1].line != word.line}
    new_lines = {one.start for one in mentions if one.domain == NEW_NAME and one.quality > FAINT} & opening
    denied = {match.end for match in chosen if match.marker == "not"}
    for match in sorted(meant, key=lambda match: -match.start):
        group = group_of(match.row.words[0])
        for domain in (domain for domain, sign in IMPLIED_SLOT.findall(match.row.meaning) if sign == "*"):
            end = min(ends.get(group, match.end + _FARTHEST_NAMED), match.end + _FARTHEST_NAMED)
            end = next((at for at in range(match.end, end) if at in new_lines), end)
            found = _among(starting, domain, range(match.start, end))
            match.implied[domain] = [_counted(one, starting) for one in found if one.start not in denied]
        ends[group] = match.start


def _still_free(mentions: Sequence[Mention], orders: Sequence[Match]) -> _Starting:
    """A word that an order has taken as one thing, such as a new name, is not also another."""
    read_as = {one.start: one.domain for match in orders for one in match.slots.values() if one.domain != "rival"}
    return _by_start([one for one in mentions if read_as.get(one.start, one.domain) == one.domain])


def corrected(chosen: Sequence[Match], mentions: Sequence[Mention]) -> list[Match]:
    """In "two days, no, four", what is named after the second thought takes the place of what was named before it."""
    starting, owner = _by_start(mentions), {at: match for match in chosen for at in match.taken}
    dropped: set[Match] = set()
    last = None
    for match in chosen:
        if match.row.words and match.row.kind != "question" and match not in dropped:
            last = match
        elif match.marker == "instead" and last and match.start < last.end:
            dropped.add(match)
        elif match.marker == "instead" and last and match.start - last.end <= _FARTHEST_CORRECTED:
            slot, mention = next(_replacements(last, match, starting), ("", None))
            other = owner.get(mention.start) if mention else None
            if other and other.row.kind == "order":
                other.slots = last.slots | other.slots if other.row.words == last.row.words else other.slots
            elif mention:
                last.slots = last.slots | {slot: mention}
                last.taken = (*last.taken, *range(mention.start, mention.end))
                dropped |= {match, other or match}
    return [match for match in chosen if match not in dropped]


def _replacements(last: Match, marker: Match, starting: _Starting) -> Iterator[tuple[str, Mention]]:
    for at in range(marker.end, marker.end + _FARTHEST_CORRECTED):
        for slot, before in last.slots.items():
            mention = starting.get(at, {}).get(domain_of(slot))
            if mention and mention.ids != before.ids and mention.is_whole:
                yield slot, mention


def _by_start(mentions: Sequence[Mention]) -> _Starting:
    starting: _Starting = {}
    for mention in mentions:
        starting.setdefault(mention.start, {})[mention.domain] = mention
    return starting


def _among(starting: _Starting, domain: str, places: range) -> Iterator[Mention]:
    return (starting[at][domain] for at in places if domain in starting.get(at, ()))


def _counted(mention: Mention, starting: _Starting) -> str:
    number = starting.get(mention.start - 1, {}).get("number") if mention.domain != "number" else None
    return f"{number.ids[0]} {mention.ids[0]}" if number and number.ids != ("1",) else mention.ids[0]
