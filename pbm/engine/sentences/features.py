"""What the network is told of each word and each proposal, as short texts.

After a change here, fit the weights again: `make weights`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from pbm.engine.sentences.moods import Doubts
from pbm.engine.sentences.names import MISSPELT, Mention
from pbm.engine.sentences.proposals import Proposal
from pbm.engine.sentences.scanning import Scan
from pbm.engine.sentences.situation import Situation

SPELLING = "spelling "
_NO_KIND_OF_NAME = ("name", "player", "day", "later_day", "weekday", "month")
_FIGURES = {"<number>", "<time>", "<date>", "<unit>"}
_OFTEN_BY_CHANCE = ("section", "scenario")
_PIECES, _MOST_LETTERS = (3, 4, 5), 16
_TAG_STRENGTH = 0.5


class Features:
    def __init__(self, scan: Scan, proposals: Sequence[Proposal], doubts: Doubts, situation: Situation) -> None:
        self.words, self._scan, self._doubts, self._situation = scan.words, scan, doubts, situation
        self._tags = _tags(scan, situation.grammar.speaker)
        self._unread = Counter(scan.words[at].sentence for at in scan.unread(scan.chosen))
        self._all_unread = self._unread.total()
        self._first_at = {one.domain: one.start for one in sorted(scan.mentions, reverse=True)}
        self._last_at = {one.domain: one.start for one in sorted(scan.mentions)}
        self._plain_in: dict[int, set[str]] = defaultdict(set)
        self._plain_at: dict[int, set[Proposal]] = defaultdict(set)
        for one in proposals:
            if one.is_plain or "plain hint" in one.sources:
                self._plain_in[scan.words[one.start].sentence].add(one.kind + ("" if one.is_plain else "?"))
                for name in one.names.values():
                    self._plain_at[name.start].add(one)

    def of_word(self, at: int) -> dict[str, float]:
        """Each with its strength. A name counts only by its kind, so that the weights hold for any map and warband."""
        word, tags, language = self.words[at], self._tags.get(at, set()), self._scan.lexicon.language
        following = self.words[at + 1] if at + 1 < len(self.words) else None
        shape = "digits" if word.text.isdigit() else "capital" if word.typed.istitle() else str(word.typed.isupper())
        found = [language, f"shape {shape}", *sorted(tags), *self._doubts.get(at, ()), *["small"] * word.is_small]
        found += [f"after {mark}" for mark in word.after.strip()[:3] if mark.isascii()]
        found += [f"before {mark}" for mark in word.before.strip()[-1:] if mark in "(\"-'"]
        found += ["line end"] * (not following or following.line != word.line)
        found += ["sentence end"] * (not following or following.sentence != word.sentence)
        kinds = {tag for tag in tags if tag[0] == "<"}
        # "Both" and "0" say more than that they are numbers.
        is_spelt = not kinds or (kinds <= _FIGURES and (len(word.text) < 2 or word.text.isalpha()))
        return {**dict.fromkeys(found, _TAG_STRENGTH), **(_spelling(word.text, language) if is_spelt else {})}

    def of_proposal(self, one: Proposal) -> Iterator[str]:
        """How it was found, what doubts it, and what the patterns found beside it."""
        match, sentence = one.match, self.words[one.start].sentence
        source = f"{match.row.kind} name" if one.main else match.row.kind
        yield from (source, f"slots {' '.join(one.names)}", *one.sources)
        yield f"{source} unread {min(self._unread[sentence], 5)}"
        yield f"{source} unread in all {min(self._all_unread // 2, 6)}"
        yield f"{source} size {min(round(match.size), 5)}"
        yield f"{source} gap {min(match.gap // 2, 5)}"
        for at in {one.start, match.start, match.end - 1}:
            yield from (f"{doubt}{after}" for doubt in self._doubts.get(at, ()) for after in ("", f" {source}"))
        for near in (sentence - 1, sentence, sentence + 1):
            where = "with" if near == sentence else "near"
            yield from (f"{source} {where} {kind}" for kind in self._plain_in.get(near, ()) if kind != one.kind)
        for slot, name in one.names.items():
            yield from (f"{slot} {text}" for text in self._of_name(name, one))

    def _of_name(self, name: Mention, one: Proposal) -> Iterator[str]:
        yield f"quality {name.quality:.2f} of {len(name.ids)}"
        yield f"quality {name.quality:.2f} in {name.end - name.start} words"
        first, last = (places.get(name.domain, name.start) for places in (self._first_at, self._last_at))
        yield f"first of its kind {name.start <= first}, last {name.start >= last}"
        # Such as a member that is a whole group, which an order may count.
        ids_of = self._situation.names
        if name.ids[0] in ids_of.get(name.domain, ()) and not name.ids[0].isdigit():
            yield from (f"also {domain}" for domain in ids_of if name.ids[0] in ids_of[domain])
        for other in self._plain_at.get(name.start, set()) - {one}:
            yield f"taken by {'its like' if other.kind == one.kind else other.kind} {len(other.names) - len(one.names)}"
        if one.main and name is not one.main:
            side = "before" if name.start < one.main.start else "after"
            gap = self.words[min(one.main.end, name.end) : max(one.main.start, name.start)]
            main, own = self.words[one.main.start], self.words[name.start]
            yield f"{side} by {min(sum(not word.is_small for word in gap), 4)}"
            yield f"{side} apart {(main.clause != own.clause) + (main.sentence != own.sentence)}"


def _tags(scan: Scan, speaker: str | None) -> dict[int, set[str]]:
    """For each word, the kinds of name, the classes and the markers that it is part of."""
    tags: dict[int, set[str]] = defaultdict(set)
    for one in scan.mentions:
        is_speaker = one.domain == "player" and speaker in one.ids
        is_plain = one.is_whole and one.quality > MISSPELT and one.domain not in _OFTEN_BY_CHANCE
        if is_speaker or (one.domain not in _NO_KIND_OF_NAME and (one.domain in scan.asked_domains or is_plain)):
            for at in range(one.start, one.end):
                tags[at].add("<me>" if is_speaker else f"<{one.domain}>")
    for match in scan.classes:
        for at in match.taken:
            tags[at].add(f"@{match.row.meaning}")
    for match in scan.chosen:
        if match.marker:
            tags[match.start].add(f"!{match.marker}")
    return tags


@lru_cache(maxsize=4096)
def _spelling(text: str, language: str) -> Mapping[str, float]:
    """The word and its runs of a few letters, which it shares with its other forms, its typos and its dialects."""
    marked = f"<{text[:_MOST_LETTERS]}>"
    pieces = [marked[at : at + size] for size in _PIECES for at in range(len(marked) - size + 1)]
    return {SPELLING + piece: (len(pieces) + 1) ** -0.5 for piece in (f"{language}:{text}", *pieces)}
