"""What speaks for or against a proposal, as the short texts that the weights are kept under.

After a change here, fit the weights again: `make weights`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from pbm.engine.sentences.moods import Doubts
from pbm.engine.sentences.names import MISSPELT, Mention
from pbm.engine.sentences.proposals import Proposal
from pbm.engine.sentences.scanning import Scan
from pbm.engine.sentences.situation import Situation

_ROOT, _SHORT_ROOT, _ENDING = 5, 4, 3
_NEAR, _FAR = 4, 14
_NO_KIND_OF_NAME = ("name", "player", "day", "later_day", "weekday", "month")
_FIGURES = {"<number>", "<time>", "<date>", "<unit>"}
_TURNING = {"!not", "<rival>", "<me>"}
_OFTEN_BY_CHANCE = ("section", "scenario")


def describe(proposals: Sequence[Proposal], scan: Scan, doubts: Doubts, situation: Situation) -> None:
    """Gives each its features, and its passage too."""
    around, patterns = _Surroundings(scan, situation.grammar.speaker), _Patterns(scan, proposals, doubts)
    wording = {passage: frozenset(around.in_passage(passage.words)) for passage in {one.passage for one in proposals}}
    for passage, features in wording.items():
        passage.features = {"", *features, *(doubt for at in passage.words for doubt in doubts.get(at, ()))}
    for one in proposals:
        one.features = {*patterns.of(one), *wording[one.passage]}
        for slot, name in one.names.items():
            one.features.update(
                around.between(slot, one.main, name) if one.main and name is not one.main else around.of_name(name)
            )
            if name.domain == "member" and name.ids[0] in situation.names.get("henchmen", ()):
                one.features.add(f"henchmen with {' '.join(one.names)}")
        if not one.is_guess:
            one.passage.features.update(
                one.sources, (f"{source} {one.kind}" for source in one.sources), patterns.unread(one)
            )


class _Patterns:
    """How a proposal was found, what doubts it, and what the patterns found beside it."""

    def __init__(self, scan: Scan, proposals: Sequence[Proposal], doubts: Doubts) -> None:
        self._words, self._doubts = scan.words, doubts
        self._unread = Counter(scan.words[at].sentence for at in scan.unread(scan.chosen))
        self._all_unread = self._unread.total()
        self._plain_in: dict[int, set[str]] = defaultdict(set)
        self._plain_at: dict[int, set[Proposal]] = defaultdict(set)
        for one in proposals:
            if one.is_plain or "plain hint" in one.sources:
                self._plain_in[scan.words[one.start].sentence].add(one.kind + ("" if one.is_plain else "?"))
                for name in one.names.values():
                    self._plain_at[name.start].add(one)

    def of(self, one: Proposal) -> Iterator[str]:
        match, sentence, source = one.match, self._words[one.start].sentence, _source(one)
        yield from ("", source, f"slots {' '.join(one.names)}", *one.sources, *self.unread(one))
        yield f"{source} size {min(round(match.size), 5)}"
        yield f"{source} gap {min(match.gap // 2, 5)}"
        for at in {one.start, match.start, match.end - 1}:
            yield from (f"{doubt}{after}" for doubt in self._doubts.get(at, ()) for after in ("", f" {source}"))
        for near in (sentence - 1, sentence, sentence + 1):
            where = "with" if near == sentence else "near"
            yield from (f"{source} {where} {kind}" for kind in self._plain_in.get(near, ()) if kind != one.kind)
        for slot, name in one.names.items():
            yield f"{slot} quality {name.quality:.2f} of {len(name.ids)}"
            yield f"{slot} quality {name.quality:.2f} in {name.end - name.start} words"
            if name.quality < MISSPELT:
                yield from (f"{slot} by the word:{word.text}" for word in self._words[name.start : name.end])
            for other in self._plain_at.get(name.start, set()) - {one}:
                kind = "its like" if other.kind == one.kind else other.kind
                yield f"{slot} taken by {kind} {len(other.names) - len(one.names)}"

    def unread(self, one: Proposal) -> Iterator[str]:
        yield f"{_source(one)} unread {min(self._unread[self._words[one.start].sentence], 5)}"
        yield f"{_source(one)} unread in all {min(self._all_unread // 2, 6)}"


def _source(one: Proposal) -> str:
    return f"{one.match.row.kind} name" if one.main else one.match.row.kind


class _Surroundings:
    """The words around a proposal."""

    def __init__(self, scan: Scan, speaker: str | None) -> None:
        self._scan, self._words, self._speaker = scan, scan.words, speaker
        self._of_name: dict[tuple[int, int], frozenset[str]] = {}
        self._starts: dict[str, list[int]] = defaultdict(list)
        for one in sorted(scan.mentions):
            self._starts[one.domain].append(one.start)

    @cached_property
    def _tags(self) -> list[list[str]]:
        """For each word, the kinds of name, the classes and the markers that it is part of."""
        tags: dict[int, set[str]] = defaultdict(set)
        for one in self._scan.mentions:
            is_speaker = one.domain == "player" and self._speaker in one.ids
            is_plain = one.is_whole and one.quality > MISSPELT and one.domain not in _OFTEN_BY_CHANCE
            if is_speaker or (
                one.domain not in _NO_KIND_OF_NAME and (one.domain in self._scan.asked_domains or is_plain)
            ):
                for at in range(one.start, one.end):
                    tags[at].add("<me>" if is_speaker else f"<{one.domain}>")
        for match in self._scan.classes:
            for at in match.taken:
                tags[at].add(f"@{match.row.meaning}")
        for match in self._scan.chosen:
            if match.marker:
                tags[match.start].add(f"!{match.marker}")
        return [sorted(tags[at]) for at in range(len(self._words))]

    @cached_property
    def _forms(self) -> list[list[str]]:
        """For each word, its tags, and unless it is a name its root and ending. The last is what pairs are made of."""
        language, forms = self._scan.lexicon.language, []
        for word, tags in zip(self._words, self._tags, strict=True):
            text = word.text
            if kinds := [tag for tag in tags if tag[0] == "<"]:
                # "Both" and "0" say more than that they are numbers.
                own = [f"{language}:{text}"] if set(kinds) <= _FIGURES and (len(text) < 2 or text.isalpha()) else []
                forms.append([*own, *(tag for tag in tags if tag not in kinds), *kinds])
            elif len(text) > _ROOT:
                forms.append(
                    [*tags, f"{language}:-{text[-_ENDING:]}", f"{language}:{text}", f"{language}:{text[:_ROOT]}"]
                )
            else:
                forms.append([*tags, f"{language}:{text}"])
        return forms

    def in_passage(self, passage: range) -> Iterator[str]:
        """Its words, their pairs, and the words around it."""
        words, forms, tags = self._words, self._forms, self._tags
        yield from (f"in {form}" for at in passage for form in forms[at])
        # A shorter root joins more forms of a word, and survives more typos.
        plain = (words[at].text for at in passage if forms[at][-1][0] != "<")
        yield from (f"root {self._scan.lexicon.language}:{text[:_SHORT_ROOT]}" for text in plain if len(text) > 3)
        yield from (f"first {form}" for form in forms[passage.start])
        yield from (f"pair {forms[at][-1]} {forms[at + 1][-1]}" for at in passage[:-1])
        for first, second in pairwise(at for at in passage if tags[at]):
            if words[first].clause == words[second].clause:
                yield from (f"tags {one} {other}" for one in tags[first] for other in tags[second] if one != other)
        for at in passage:
            # In "Ben didn't win" and "I beat Ben", what the verb says depends on these.
            for tag in _TURNING.intersection(tags[at]):
                yield from (f"behind {tag} {form}" for form in self._near(at, passage.stop, 1))
                yield from (f"ahead of {tag} {form}" for form in self._near(at, passage.start - 1, -1) if tag[0] == "<")
        around = (*range(max(0, passage.start - _FAR), passage.start), *range(passage.stop, passage.stop + _FAR))
        yield from (f"around {form}" for at in around if at < len(words) for form in {*tags[at], forms[at][-1]})
        yield f"length {min(len(passage) // 3, 6)}"
        yield from (f"mark {mark}" for mark in "?!" if mark in words[passage[-1]].after)

    def _near(self, start: int, stop: int, direction: int) -> Iterator[str]:
        """The roots and tags of the next few words in its clause."""
        clause = self._words[start].clause
        for at in range(start + direction, stop, direction)[: _NEAR - 1]:
            if self._words[at].clause == clause:
                yield from {*self._tags[at], self._forms[at][-1]}

    def of_name(self, mention: Mention) -> frozenset[str]:
        """The words on either side of it, within its sentence."""
        if mention[:2] not in self._of_name:
            sides = (*self._beside("before", mention.start, -1), *self._beside("after", mention.end - 1, 1))
            first, last = self._words[mention.start], self._words[mention.end - 1]
            marks = (
                *(f"mark before {mark}" for mark in first.before[-2:]),
                *(f"mark after {mark}" for mark in last.after[:2]),
            )
            shape = "digits" if first.text.isdigit() else "capital" if first.typed.istitle() else "small letters"
            self._of_name[mention[:2]] = frozenset((*sides, *marks, shape))
        starts = self._starts[mention.domain] or [mention.start]
        is_first, is_last = mention.start <= starts[0], mention.start >= starts[-1]
        return self._of_name[mention[:2]] | {f"first of its kind {is_first}, last {is_last}"}

    def _beside(self, side: str, start: int, direction: int) -> Iterator[str]:
        words, own, others = self._words, self._words[start], 0
        for at in range(start + direction, start + direction * _FAR, direction):
            if not 0 <= at < len(words) or words[at].sentence != own.sentence:
                yield f"{side} {min(others, 2)} end"
                return
            is_close = words[at].clause == own.clause
            if at == start + direction:
                yield from (f"just {side} {form}" for form in (self._forms[at] if is_close else ["comma"]))
                yield from [f"just {side} a capital"] * (is_close and words[at].typed.istitle())
            if is_close and others < _NEAR:
                yield from (f"{side} {form}" for form in self._forms[at])
            if is_close and not others and not words[at].is_small:
                yield from (f"next {side} {form}" for form in self._forms[at])
            yield from (f"far {side} {tag}" for tag in self._tags[at])
            others += not words[at].is_small

    def between(self, slot: str, main: Mention, other: Mention) -> Iterator[str]:
        """How another slot of an order stands to its first."""
        side = f"{slot} {'before' if other.start < main.start else 'after'}"
        gap = range(min(main.end, other.end), max(main.start, other.start))
        first, last = self._words[main.start], self._words[other.start]
        yield f"{side} by {min(sum(not self._words[at].is_small for at in gap), 4)}"
        yield f"{side} apart {(first.clause != last.clause) + (first.sentence != last.sentence)}"
        yield from (f"{side} over {form}" for at in gap[:_FAR] for form in {*self._tags[at], self._forms[at][-1]})
        yield from (f"{side} over joint" for at in gap[:_FAR] if self._words[at].is_joint)
        yield from (f"{slot} {one}" for one in self.of_name(other) if one.startswith(("just", "next", "mark", "first")))
