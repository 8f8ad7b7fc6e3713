"""Drops the matches that are denied, taken back, asked about, only wished for, or told of another time or player."""

from collections.abc import Iterator, Mapping, Sequence

from pbm.engine.sentences.lexicon import Lexicon
from pbm.engine.sentences.matching import Match
from pbm.engine.sentences.names import Mention
from pbm.engine.sentences.words import Word

_NEAREST_SUBJECT = 3


def meant(words: Sequence[Word], matches: Sequence[Match], rivals: Sequence[Mention], lexicon: Lexicon) -> list[Match]:
    """`matches` are in the order of the text, and `rivals` are the mentions of other players."""
    starting = {match.start: match for match in matches}
    taken = {at for match in matches for at in match.taken}
    others = {mention.start for mention in rivals if mention.start not in taken and mention.quality == 1}
    blocked = {*_under(words, starting, "unsure", "other_time"), *_questions(words, starting)}
    blocked |= _clauses(words, [match.start for match in matches if match.marker == "other_time"], starting)
    aside = {*_under(words, starting, "aside"), *_clauses(words, sorted(others), starting)}
    denied = _denied(words, matches, lexicon)
    blocked |= set(range(max((match.start for match in matches if match.marker == "withdrawn"), default=0)))
    if any(match.marker == "musing" for match in matches):
        aside = set(range(len(words)))

    def is_meant(match: Match) -> bool:
        if match.row.kind == "question" or match.marker:
            return True
        if match in denied or match.start in blocked or (match.listed_with and not is_meant(match.listed_with)):
            return False
        return not (
            _follows_subject(words, match, others, lexicon) or (match.row.kind == "hint" and match.start in aside)
        )

    return [match for match in matches if is_meant(match)]


def _under(words: Sequence[Word], starting: Mapping[int, Match], *markers: str) -> Iterator[int]:
    """The words from each such marker to the end of its sentence, or to a word such as "but"."""
    sentence = None
    for at, word in enumerate(words):
        if (match := starting.get(at)) and match.marker in (*markers, "reset", "instead"):
            # "Where: the bridge" is a heading, and no question.
            sentence = word.sentence if match.marker in markers and ":" not in words[match.end - 1].after else None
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


def _questions(words: Sequence[Word], starting: Mapping[int, Match]) -> Iterator[int]:
    """A question mark reaches back to the start of its clause, or to a question word. A request is no question."""
    requests = {words[at].sentence for at, match in starting.items() if match.marker == "request"}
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
