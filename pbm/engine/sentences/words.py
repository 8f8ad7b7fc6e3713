"""A text as words, each with its clause, sentence and line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pbm.engine.sentences.lexicon import Lexicon
from pbm.engine.text import tokens

_FULL_LINE = 58
_LONGEST_NUMBER = 30
_SENTENCE_END = re.compile(r"[!?…]|\.(?:\s|$|\.)")
# So that "won't" is no win.
_CONTRACTION = re.compile(r"(?<=[nN])['’][tT]\b")
# So that "+20 gold" is no total.
_SIGN = re.compile(r"(?<!\w)\+(?=\d)")
_LIST_NUMBER = re.compile(r"\s*\d{1,2}(?:\)|\.\s)")
_CLAUSE_END = re.compile(r"[,;]")


@dataclass
class Word:
    """`text` is folded, and `before` and `after` are the marks and spaces around it as typed."""

    text: str
    typed: str
    before: str
    after: str
    line: int
    sentence: int = 0
    clause: int = 0
    is_small: bool = False
    is_joint: bool = False
    keys: set[str] = field(default_factory=set)
    """The words of patterns that it matches."""

    @property
    def is_cue(self) -> bool:
        """Whether a pattern has it by more than its ending."""
        return any(key[0] != "*" for key in self.keys)


def split_words(lines: Sequence[str]) -> list[Word]:
    words: list[Word] = []
    sentence = clause = 0
    is_numbered = sum(bool(_LIST_NUMBER.match(line)) for line in lines) > 1
    for number, line in enumerate(lines):
        if is_numbered and (label := _LIST_NUMBER.match(line)):
            line = line[label.end() :]
        found = tokens(line := _SIGN.sub("plus ", _CONTRACTION.sub("t", line)))
        for at, token in enumerate(found):
            before = line[found[at - 1].end if at else 0 : token.start]
            after = line[token.end : found[at + 1].start if at + 1 < len(found) else None]
            marks = before if at else words[-1].after if words else ""
            ends_sentence = bool(_SENTENCE_END.search(marks)) or (not at and not _runs_on(lines, number))
            sentence += ends_sentence
            clause += ends_sentence or bool(_CLAUSE_END.search(marks))
            words.append(Word(token.text, line[token.start : token.end], before, after, number, sentence, clause))
    return words


def with_digits(words: Sequence[Word], lexicon: Lexicon) -> list[Word]:
    """Numbers from ten up become digits, so that "twenty four" is one word and may name a section."""
    found: list[Word] = []
    for word in words:
        number, last = _value(word.text, lexicon), found[-1] if found else None
        if number == 100 and last and int(lexicon.numbers.get(last.text, 10)) < 10:
            last.text, last.after = str(100 * int(lexicon.numbers[last.text])), word.after
        elif last and number and _takes(last, number):
            last.text, last.after = str(int(last.text) + number), word.after
        elif last and number and last.text in lexicon.joints and len(found) > 1 and _takes(found[-2], max(number, 10)):
            found[-2].text, found[-2].after = str(int(found[-2].text) + number), word.after
            found.pop()
        else:
            found.append(replace(word, text=str(number)) if number >= 10 else word)
    return found


def _value(text: str, lexicon: Lexicon) -> int:
    """That of a number word, or 0. Italian joins them, and may drop a vowel: duecentoquaranta, trentotto."""
    if text in lexicon.numbers:
        return int(lexicon.numbers[text])
    for spelling, number in lexicon.round_numbers if len(text) < _LONGEST_NUMBER else ():
        if text.startswith(spelling[:-1]):
            rest = text.removeprefix(spelling[:-1])
            part = _value(rest[1:], lexicon) or _value(rest, lexicon)
            if 0 < part < (100 if number % 100 == 0 else 10):
                return number + part
    return 0


def _takes(word: Word, number: int) -> bool:
    """Whether it is a round number in words, which this one may complete."""
    is_spelt = word.text.isdecimal() and not word.typed.isdigit() and word.after in (" ", "-")
    return is_spelt and number < 100 and int(word.text) > 10 and int(word.text) % (10 if number < 10 else 100) == 0


def best_lexicon(words: Sequence[Word], lexicons: Sequence[Lexicon]) -> Lexicon:
    """That of the language which knows most of the words; of equals, the first."""
    texts = {word.text for word in words if not word.text.isdigit()}
    return max(lexicons, key=lambda lexicon: sum(min(len(text), 4) for text in texts if lexicon.knows(text)))


def _runs_on(lines: Sequence[str], number: int) -> bool:
    """Whether a line goes on with the sentence above it: after a colon or a comma, or where a client wrapped it."""
    above = lines[number - 1].rstrip() if number else ""
    return above.endswith((":", ",")) or (_FULL_LINE <= len(above) <= 80 and lines[number][:1].islower())
