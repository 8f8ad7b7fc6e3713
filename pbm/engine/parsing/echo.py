"""Recognises pbm's own words in a reply whose client dropped the quote marks or rewrapped the lines."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, pairwise

from pbm.engine.text import FoldedWords, folded_words

_CONTEXT = 3
_FARTHEST = 12
_LONGEST_ORDER = 8
_LONGEST_QUOTATION = 200
_SEARCHES_WITHOUT_INDEX = 500
_LONGEST_REMEMBERED = 20_000


class Texts:
    """Texts to look runs of words up in."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = texts
        self._searches = 0

    def hold(self, words: Sequence[str]) -> bool:
        # For a very long mail, an index spares most lines the search.
        self._searches += 1
        if not words or (self._searches > _SEARCHES_WITHOUT_INDEX and tuple(words[:2]) not in self._openings):
            return False
        return f" {' '.join(words)} " in self._joined

    def lines_held(self, lines: Sequence[FoldedWords]) -> int:
        """How many of these lines, from the first on, they hold in one run."""
        run, end = " ", -1
        for count, words in enumerate(lines):
            line = f"{' '.join(words)} "
            run += line
            if end >= 0 and self._joined.startswith(line, end):
                end += len(line)
            elif (start := self._joined.find(run, max(0, end - len(run)))) >= 0:
                end = start + len(run)
            else:
                return count
        return len(lines)

    @cached_property
    def _joined(self) -> str:
        return " | ".join(_remembered(text) if len(text) < _LONGEST_REMEMBERED else _bare(text) for text in self._texts)

    @cached_property
    def _openings(self) -> set[FoldedWords]:
        every = self._joined.split()
        return {*pairwise(every), *((word,) for word in every)}


class Echoes:
    """The lines of one mail that only repeat what pbm sent.

    An order copied from an example stands alone, while one that is quoted brings the words around it along. So a
    line is an echo if it runs on into its neighbours as it did in our mail. `whole` is the mail in its own order,
    quotes and all. A neighbour for which `proves_nothing` holds, such as another order, is only passed through.
    In the `new` text, the neighbour must be all ours: a sentence of the writer's may well end as one of ours did.
    """

    def __init__(self, whole: str, new: str, sent: Texts, proves_nothing: Callable[[str], bool]) -> None:
        self._sent = sent
        self._new = set(new.splitlines())
        self._proves_nothing = proves_nothing
        self._words = {line: folded_words(line) for line in set(whole.splitlines())}
        self._lines = [(line, words) for line in whole.splitlines() if (words := self._words[line])]
        self._echoed: set[FoldedWords] = set()
        typed: list[FoldedWords] = []
        quoted = self._in_long_quotations()
        as_written = self._rejoin_cut_words(quoted)
        if any(pieces[1:] for pieces in as_written):
            quoted = self._in_long_quotations()
        for index, pieces in enumerate(as_written):
            if index in quoted or self._is_echo(index):
                self._echoed.update(pieces)
            else:
                typed += pieces
        self._typed = Counter(typed)

    def removed_from(self, text: str) -> str:
        """A line that was both typed and echoed stays as often as it was typed."""
        left = dict(self._typed)
        lines = text.splitlines()
        for at, words in enumerate(map(self._words_of, lines)):
            if left.get(words):
                left[words] -= 1
            elif words in self._echoed:
                lines[at] = ""
        return "\n".join(lines)

    def from_the_first(self, text: str) -> str:
        """The part of a text from its first echo on; nothing if it has none."""
        lines = text.splitlines()
        first = next((at for at, line in enumerate(lines) if self._words_of(line) in self._echoed), len(lines))
        return "\n".join(lines[first:])

    def _words_of(self, line: str) -> FoldedWords:
        return self._words.get(line) or folded_words(line)

    def _rejoin_cut_words(self, quoted: set[int]) -> list[list[FoldedWords]]:
        """Joins the lines that a client cut inside a word of ours, such as a hash. Returns each line's pieces."""
        lines: list[tuple[str, FoldedWords]] = []
        pieces: list[list[FoldedWords]] = []
        for index, (line, words) in enumerate(self._lines):
            if lines and index - 1 not in quoted and (joined := self._joined_at_a_cut(lines[-1][1], words)):
                lines[-1] = (lines[-1][0] + line, joined)
                pieces[-1].append(words)
            else:
                lines.append((line, words))
                pieces.append([words])
        self._lines = lines
        return pieces

    def _joined_at_a_cut(self, above: FoldedWords, below: FoldedWords) -> FoldedWords:
        start = (*above[:-1], above[-1] + below[0])
        # The last word may be cut in its turn, so it is not looked up.
        return start + below[1:] if self._sent.hold(start + below[1:-1]) else ()

    def _in_long_quotations(self) -> set[int]:
        """A short cut: the lines that run on as far as `_runs_on` looks, whatever their neighbours are."""
        words = [words for _, words in self._lines]
        found: set[int] = set()
        start = 0
        while start + _FARTHEST <= len(words):
            end = start
            if self._sent.hold(words[start]) and self._sent.hold([*chain(*words[start : start + _FARTHEST])]):
                end += self._sent.lines_held(words[start : start + _LONGEST_QUOTATION])
            found.update(range(start, end - _FARTHEST + 1))
            # Looking back settles it too, unless the next line may be an example that this one copies.
            behind = range(start + _FARTHEST - 1, end)
            found.update(at for at in behind if at + 1 == len(words) or words[at + 1][: len(words[at])] != words[at])
            start = max(end, start + 1)
        return found

    def _is_echo(self, index: int) -> bool:
        words = self._lines[index][1]
        following = self._lines[index + 1][1] if index + 1 < len(self._lines) else ()
        # Typed just above the example that it copies, a line has that example's context.
        if not self._sent.hold(words) or (following[: len(words)] == words and not self._runs_on(index, 1)):
            return False
        return self._runs_on(index, -1) or self._runs_on(index, 1)

    def _runs_on(self, index: int, direction: int) -> bool:
        run, needed = self._lines[index][1], _CONTEXT
        may_be_typed = len(run) <= _LONGEST_ORDER and self._lines[index][0].rstrip() in self._new
        for near in range(index + direction, index + direction * _FARTHEST, direction):
            if not 0 <= near < len(self._lines):
                return needed < _CONTEXT
            line, words = self._lines[near]
            nearest = words[:needed] if direction > 0 else words[-needed:]
            # Whatever the neighbour is, these words must follow, and looking them up costs less than parsing it.
            if not self._sent.hold(run + nearest if direction > 0 else nearest + run):
                return False
            if may_be_typed and not self._sent.hold(run + words if direction > 0 else words + run):
                return False
            if not self._proves_nothing(line):
                words = nearest
                needed -= len(words)
            run = run + words if direction > 0 else words + run
            if words != nearest and not self._sent.hold(run):
                return False
            if not needed:
                break
        return True


def _bare(text: str) -> str:
    return f" {' '.join(chain(*map(folded_words, text.splitlines())))} "


_remembered = lru_cache(maxsize=2048)(_bare)
