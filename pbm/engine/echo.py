"""Recognises pbm's own words in a reply whose client dropped the quote marks or rewrapped the lines."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from pbm.engine.text import Phrase, phrase

_CONTEXT = 3
_FARTHEST = 12
_QUOTATION = 8


class Echo:
    """An order copied from an example stands alone; one that is quoted brings the words around it along."""

    def __init__(self, sent: Iterable[str]) -> None:
        self._sent = " | ".join(f" {' '.join(phrase(text))} " for text in sent)
        every = self._sent.split()
        self._pairs = {*pairwise(every), *((word,) for word in every)}

    def holds(self, words: Sequence[str]) -> bool:
        # The look-up first spares most lines the search.
        return tuple(words[:2]) in self._pairs and f" {' '.join(words)} " in self._sent

    def is_quoted_in(self, text: str) -> bool:
        words = phrase(text[:20_000])
        return any(self.holds(words[at : at + _QUOTATION]) for at in range(0, len(words) - _QUOTATION + 1, _QUOTATION))

    def removed_from(self, text: str, is_order: Callable[[str], bool], is_suspect: Callable[[str], bool]) -> str:
        """The text without the suspect lines that are echoes. Only lines that are no orders count as context."""
        lines = text.splitlines()
        worded = [(at, words) for at, line in enumerate(lines) if (words := phrase(line))]

        def continues(index: int, direction: int) -> bool:
            run: Phrase = worded[index][1]
            needed = _CONTEXT
            for near in range(index + direction, index + direction * _FARTHEST, direction):
                if not 0 <= near < len(worded):
                    return needed < _CONTEXT
                at, words = worded[near]
                if not is_order(lines[at]):
                    words = words[:needed] if direction > 0 else words[-needed:]
                    needed -= len(words)
                run = run + words if direction > 0 else words + run
                if not self.holds(run):
                    return False
                if not needed:
                    break
            return True

        echoes = {
            at
            for index, (at, words) in enumerate(worded)
            if self.holds(words) and is_suspect(lines[at]) and (continues(index, -1) or continues(index, 1))
        }
        return "\n".join("" if at in echoes else line for at, line in enumerate(lines))
