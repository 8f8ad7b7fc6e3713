"""Finds what could be a name that the writer makes up, for a warband or one of its members."""

from collections.abc import Iterator, Sequence

from pbm.engine.sentences.lexicon import Lexicon
from pbm.engine.sentences.names import FAINT, Mention
from pbm.engine.sentences.words import Word

NEW_NAME = "name"
_LONGEST, _SHORT = 4, 4
_NEVER_IN_NAMES = ("type", "item", "hero", "group", "number")


def likely_names(words: Sequence[Word], mentions: Sequence[Mention], lexicon: Lexicon) -> Iterator[Mention]:
    """Capitalised words, or any unknown word if there are none."""
    taken = (one for one in mentions if one.domain in _NEVER_IN_NAMES and one.quality > FAINT)
    sure = (one for one in taken if one.quality == 1 or one.domain != "item" or words[one.start].typed.islower())
    sure = (one for one in sure if not _is_among_capitals(words, one))
    known = {at for one in sure for at in range(one.start, one.end)}
    opening = {at for at, word in enumerate(words) if not at or words[at - 1].sentence != word.sentence}
    capitals = {at for at, word in enumerate(words) if word.typed.istitle() and len(word.text) > 1}
    capitals -= {at for at in capitals if words[at].text in lexicon.greetings}
    unknown = {at for at, word in enumerate(words) if not (lexicon.knows(word.text) or word.text.isdigit())}
    leading = {at for at in capitals & opening if at + 1 in capitals and words[at].after == " "}
    parts = ((capitals - opening) | (capitals & unknown) if capitals - opening else unknown) - known
    firsts = parts - {at + 1 for at in parts if words[at].after.isspace()}
    for start in sorted(firsts | {at for at in leading - known if at + 1 in parts}):
        end = start + 1
        for at in range(start + 1, min(len(words), start + _LONGEST)):
            if not words[at].before.isspace() or words[at].line != words[start].line:
                break
            if at in parts:
                end = at + 1
            elif not words[at].is_small or words[at].is_joint or at > end:
                break
        yield _name(words, start, end, 0.6 if start in opening else 1)


def possible_names(words: Sequence[Word], likely: Sequence[Mention]) -> Iterator[Mention]:
    """Every other stretch from one capital to another with only short words between, as Helga von Kessel."""
    known = {one[:2] for one in likely}
    for start in (at for at, word in enumerate(words) if word.typed.istitle()):
        for at in range(start, min(len(words), start + _LONGEST + 1)):
            word = words[at]
            is_joined = at == start or (word.before in (" ", "-", "'", "’") and word.line == words[start].line)
            if not is_joined or not (word.typed.istitle() or word.is_small or len(word.text) <= _SHORT):
                break
            if word.typed.istitle() and not word.is_small and (start, at + 1) not in known:
                yield _name(words, start, at + 1, FAINT)


def _name(words: Sequence[Word], start: int, end: int, quality: float) -> Mention:
    name = "".join(word.before * (at > 0) + word.typed for at, word in enumerate(words[start:end]))
    return Mention(start, end, NEW_NAME, (" ".join((name[:1].upper() + name[1:]).split()),), quality)


def _is_among_capitals(words: Sequence[Word], mention: Mention) -> bool:
    """As the lantern of "the Lantern Street Company"."""
    own, beside = words[mention.start], words[max(0, mention.start - 1) : mention.end + 1]
    is_titled = own.typed.istitle() and sum(word.typed.istitle() and word.clause == own.clause for word in beside) > 1
    return mention.domain == "item" and is_titled
