"""Finds what is denied, taken back, asked about, only wished for, or told of another time or player."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from pbm.engine.sentences.lexicon import Lexicon
from pbm.engine.sentences.matching import Match
from pbm.engine.sentences.names import Mention
from pbm.engine.sentences.situation import Situation
from pbm.engine.sentences.words import Word

_NEAREST_SUBJECT = 3
_ONLY_AGAINST_HINTS = {"aside", "beside a rival", "musing"}
Doubts = Mapping[int, Collection[str]]


def doubts(words: Sequence[Word], matches: Sequence[Match], rivals: Sequence[Mention], lexicon: Lexicon) -> Doubts:
    """For each word, why an order there may not be meant. `rivals` are the mentions of other players."""
    requests = {words[match.start].sentence for match in matches if match.marker == "request"}
    matches = [match for match in matches if match.marker != "request"]
    starting = {match.start: match for match in matches}
    taken = {at for match in matches for at in match.taken}
    others = {mention.start for mention in rivals if mention.start not in taken and mention.quality == 1}

    def marked(marker: str) -> list[int]:
        return [match.start for match in matches if match.marker == marker]

    reasons: dict[str, Iterable[int]] = {
        "unsure": _under(words, starting, "unsure"),
        "other time": {*_under(words, starting, "other_time"), *_clauses(words, marked("other_time"), starting)},
        "asked": _questions(words, starting, requests),
        "aside": _under(words, starting, "aside"),
        "beside a rival": _clauses(words, sorted(others), starting),
        "denied": (at for match in _denied(words, matches, lexicon) for at in match.taken),
        "withdrawn": range(max(marked("withdrawn"), default=0)),
        "musing": range(len(words) if marked("musing") else 0),
        "by a rival": (
            at for match in matches if _follows_subject(words, match, others, lexicon) for at in match.taken
        ),
    }
    found = defaultdict(list)
    for reason, places in reasons.items():
        for at in places:
            found[at].append(reason)
    return found


def is_doubted(match: Match, doubts: Doubts) -> bool:
    if match.row.kind == "question" or match.marker:
        return False
    reasons = set(doubts.get(match.start, ())) - (set() if match.row.kind == "hint" else _ONLY_AGAINST_HINTS)
    return bool(reasons) or bool(match.listed_with and is_doubted(match.listed_with, doubts))


def not_taken_back(said: Sequence[Match], situation: Situation) -> list[Match]:
    """The orders among them. One of a list is dropped for the next, where a second thought stands between."""
    orders = [match for match in said if match.row.kind in ("order", "hint", "more") or match.marker == "instead"]

    def is_replaced(match: Match, later: Sequence[Match]) -> bool:
        other = next((one for one in later if not one.marker), None) if later and later[0].marker else None
        word = match.row.words[0]
        is_listed = situation.grammar.specs[word].repeatable
        return bool(is_listed and other and situation.group_of(other.row.words[0]) == situation.group_of(word))

    return [one for at, one in enumerate(orders) if not (one.marker or is_replaced(one, orders[at + 1 : at + 5]))]


def _under(words: Sequence[Word], starting: Mapping[int, Match], marker: str) -> Iterator[int]:
    """The words from each such marker to the end of its sentence, or to a word such as "but"."""
    sentence = None
    for at, word in enumerate(words):
        if (match := starting.get(at)) and match.marker in (marker, "reset", "instead"):
            # "Where: the bridge" is a heading, and no question.
            sentence = word.sentence if match.marker == marker and ":" not in words[match.end - 1].after else None
        if word.sentence == sentence:
            yield at


def _clauses(words: Sequence[Word], places: Sequence[int], starting: Mapping[int, Match]) -> set[int]:
    """The words of the clauses at these places, as far as a word such as "but" on either side."""
    part, parts = 0, []
    for at in range(len(words)):
        part += at in starting and starting[at].marker in ("reset", "instead")
        parts.append((words[at].clause, part))
    wanted = {parts[at] for at in places}
    return {at for at, part_of in enumerate(parts) if part_of in wanted}


def _questions(words: Sequence[Word], starting: Mapping[int, Match], requests: set[int]) -> Iterator[int]:
    """A question mark reaches back to the start of its clause, or to a question word. A request is no question."""
    tags = {match.end - 1 for match in starting.values() if match.marker == "tag"}
    for last, word in enumerate(words):
        if "?" in word.after and last not in tags and word.sentence not in requests:
            for at in range(last, -1, -1):
                if words[at].clause != word.clause:
                    break
                yield at
                if at in starting and starting[at].row.kind == "question":
                    break


def _denied(words: Sequence[Word], matches: Sequence[Match], lexicon: Lexicon) -> set[Match]:
    """What a "not" stands before or inside, with the rest of that order; or what it follows at a clause's end."""
    denied: set[Match] = set()
    run: list[Match] = []
    for before, match in zip([None, *matches], matches, strict=False):
        if match.marker == "not":
            is_last = match.end == len(words) or words[match.end].clause != words[match.start].clause
            if before and (match.start < before.end or (is_last and _adjoin(words, before, match, lexicon))):
                denied.add(before)
            run = [match]
        elif run and not match.marker and _adjoin(words, run[-1], match, lexicon) and _is_same_order(run[1:], match):
            denied.add(match)
            run.append(match)
        else:
            run = []
    return denied


def _is_same_order(earlier: Sequence[Match], match: Match) -> bool:
    return not earlier or (match.row.kind == "hint" and all(one.row.words != match.row.words for one in earlier))


def _adjoin(words: Sequence[Word], first: Match, second: Match, lexicon: Lexicon) -> bool:
    between = words[first.end : second.start]
    return words[first.end - 1].clause == words[second.start].clause and all(
        not word.is_joint and (word.is_small or word.text in lexicon.auxiliaries) for word in between
    )


def _follows_subject(words: Sequence[Word], match: Match, others: set[int], lexicon: Lexicon) -> bool:
    """Whether another player is named just before it, as in "Ben is going to 17" but not in "with Ben I won"."""
    for at in range(match.start - 1, max(-1, match.start - 1 - _NEAREST_SUBJECT), -1):
        word = words[at]
        if word.clause != words[match.start].clause or word.is_joint:
            break
        if at in others:
            above = words[at - 1] if at and words[at - 1].clause == word.clause else None
            return not above or above.text not in lexicon.prepositions
        if not (word.is_small or word.text in lexicon.auxiliaries):
            break
    return False
