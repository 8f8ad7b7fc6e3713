"""Finds what an INFO or a ROSTER asks about, among the game's names, the order words and the players."""

from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from pbm.club.fields import LANGUAGES
from pbm.engine.orders import Order
from pbm.engine.parsing.line_parser import LONGEST_NAME
from pbm.engine.parsing.vocabulary import BASE_LANGUAGE, Vocabulary
from pbm.engine.protocol import GM, Game, Viewer
from pbm.engine.text import FoldedWords, folded_words, is_typo_of
from pbm.worker.runtime.shared_words import specs_of

WORD, PLAYER, CONTENTS = "word", "player", "contents"
MOST_CHOICES = 4
MOST_QUESTIONS = 12
_MOST_WORDS = 30
_SHORTEST_PART = 5


class Topic(NamedTuple):
    domain: str
    key: str


def after_question_words(vocabulary: Vocabulary, line: str) -> FoldedWords:
    """What follows a "what does" at the start of a short line, or after its greeting. Otherwise nothing."""
    words, known = folded_words(line), vocabulary.index("question")
    for start in range(len(words)) if len(words) <= _MOST_WORDS else ():
        for end in range(start + LONGEST_NAME, start, -1):
            if known.get(words[start:end]) == "opens":
                return words[end:]
        if words[start] not in vocabulary.courtesies and words[start : start + 1] not in known:
            break
    return ()


class Topics:
    """`vocabulary` is the campaign's, with its players. Where two domains have one number, the earlier is meant."""

    def __init__(self, game: Game[Any], state: Any, viewer: Viewer, vocabulary: Vocabulary) -> None:
        own = game.info_names(state, viewer)
        words = {spec.word: vocabulary.spellings(spec.word) for spec in specs_of(game) if spec.open_to(viewer is GM)}
        spelt = {word: sorted(" ".join(text) for text in texts) for word, texts in words.items()}
        self.vocabulary = vocabulary.with_names({**own, WORD: spelt})
        self.domains = [*(domain for domain in own if "." not in domain), WORD, PLAYER, CONTENTS]
        self._small = vocabulary.fillers | {word for name in vocabulary.index("preposition") for word in name}

    def named(self, text: str, domains: Sequence[str] = ()) -> list[Topic]:
        """All that the text is a name of, or else the one thing that it is a slip for."""
        trimmed = list(self._trimmed(folded_words(text)[:_MOST_WORDS]))
        for typed in trimmed:
            if found := self._exactly(typed, domains or self.domains) or (not domains and self._of_kind(typed)):
                return found
        for typed in trimmed:
            slips = {name for name, _ in self._entries(domains) if is_typo_of(" ".join(typed), " ".join(name))}
            if found := self._one_thing(slips, domains):
                return found
        return []

    def asked_about(self, line: str) -> list[Topic]:
        """What a line such as "how do footholds work?" asks about. A part of a name will do, if no other has it."""
        words = after_question_words(self.vocabulary, line)
        around = {name[0] for name, key in self.vocabulary.index("question").items() if key == "around"}
        around |= self._small | self.vocabulary.courtesies
        telling = [at for at, word in enumerate(words) if word not in around]
        first, last = (telling[0], telling[-1]) if telling else (len(words), 0)
        spans = [words[start:end] for start in range(first + 1) for end in range(len(words), last, -1) if start < end]
        domains = [domain for domain in self.domains if domain not in (WORD, PLAYER)]
        if found := next(filter(None, (self._exactly(span, domains) for span in spans)), None):
            return found
        core = words[first : last + 1]
        # "Time" and "plan" happen to be in some event's name, so a short part counts only in the first domain: places.
        entries = self._entries(domains if len("".join(core)) >= _SHORTEST_PART else domains[:1])
        wholes = {name for name, _ in entries if core and set(core) <= set(name)}
        return self._one_thing(wholes, domains) or self.named(" ".join(core), domains)

    def nearest(self, text: str, domains: Sequence[str] = ()) -> list[Topic]:
        """The names that have the text in them and those that it has in it, or else those that are spelt like it."""
        words = folded_words(text)[:_MOST_WORDS]
        typed = min(self._trimmed(words), key=len, default=words)
        spans = {words[at : at + n] for at in range(len(words)) for n in range(1, LONGEST_NAME + 1)}
        entries = {name: topic for name, topic in reversed(self._entries(domains)) if len("".join(name)) > 2}
        by_text = {" ".join(name): name for name in entries}
        names = [
            *sorted((name for name in entries if typed and set(typed) <= set(name)), key=len),
            *sorted((name for name in entries if name in spans), key=len, reverse=True),
        ] or [by_text[near] for near in get_close_matches(" ".join(typed), by_text, n=MOST_CHOICES, cutoff=0.7)]
        return list(dict.fromkeys(entries[name] for name in names))[:MOST_CHOICES]

    def name(self, topic: Topic, language: str) -> str:
        if topic.domain == WORD:
            return self.vocabulary.keyword(topic.key, language)
        return self.vocabulary.name(*topic, language)

    def as_order(self, word: str, topic: Topic) -> Order:
        worded = {language: self.name(topic, language) for language in LANGUAGES}
        return Order(word=word, values=(worded[BASE_LANGUAGE],), worded=tuple(worded.items()))

    def refined(self, given: Order) -> Order | None:
        """An INFO or a ROSTER whose text names something. Any other line that begins so may be chat."""
        if given.word == "ROSTER":
            found = self.named(given.values[0], [PLAYER])
            return given.model_copy(update={"values": (found[0].key,)}) if found else None
        return given if self.named(given.values[0]) else None

    def _entries(self, domains: Sequence[str]) -> list[tuple[FoldedWords, Topic]]:
        index = self.vocabulary.index
        return [(name, Topic(one, key)) for one in domains or self.domains for name, key in index(one).items()]

    def _one_thing(self, names: Collection[FoldedWords], domains: Sequence[str]) -> list[Topic]:
        """The topics of these names, if they all go by one."""
        found = [topic for name in sorted(names) for topic in self._exactly(name, domains or self.domains)]
        is_one = len({self.name(topic, BASE_LANGUAGE).casefold() for topic in found}) == 1
        return list(dict.fromkeys(found)) if is_one else []

    def _exactly(self, typed: FoldedWords, domains: Sequence[str]) -> list[Topic]:
        found = [Topic(domain, key) for domain in domains if (key := self.vocabulary.index(domain).get(typed))]
        return found[:1] if "".join(typed).isdigit() else found

    def _of_kind(self, typed: FoldedWords) -> list[Topic]:
        """As in "event 11". In the word files, a rule that has a domain's id is that domain's name."""
        kind = self.vocabulary.index("rule").get(typed[:1])
        return self._exactly(typed[1:], [kind]) if kind in self.domains else []

    def _trimmed(self, words: FoldedWords) -> Iterator[FoldedWords]:
        """The words, and then without each small word before the name and each courtesy after it."""
        for start in range(len(words)):
            for end in range(len(words), start, -1):
                yield words[start:end]
                if words[end - 1] not in self.vocabulary.courtesies:
                    break
            if words[start] not in self._small:
                break
