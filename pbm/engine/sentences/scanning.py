"""One text, scanned: its words, its language, the names and numbers in it, and every pattern that fits."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby

from pbm.engine.orders import NUMERIC, OrderSpec
from pbm.engine.sentences.lexicon import Lexicon, Row
from pbm.engine.sentences.matching import Match, Matcher, choose, domain_of, go_on_with_lists
from pbm.engine.sentences.names import FAINT, MISSPELT, Mention, NameList, find_names, without_hidden
from pbm.engine.sentences.new_names import NEW_NAME, likely_names, possible_names
from pbm.engine.sentences.numbers import DAYS_AHEAD, MONTH, WEEKDAY, find_numbers
from pbm.engine.sentences.references import IMPLIED_SLOT
from pbm.engine.sentences.situation import Situation
from pbm.engine.sentences.words import best_lexicon, split_words, with_digits
from pbm.engine.text import folded_words

_IN_ANY_CHAT = {"player", "rival", "number", "date", "day", "later_day", "time", "unit", WEEKDAY, NEW_NAME}
_ALWAYS_ASKED = {"player", "rival", "type", MONTH}
_LONGEST_PASSAGE = 32


class Scan:
    def __init__(self, lines: Sequence[str], lexicons: Sequence[Lexicon], situation: Situation) -> None:
        self._lines = lines
        self._situation = situation
        words = split_words(lines)
        self.lexicon = lexicon = best_lexicon(words, lexicons)
        self.words = with_digits(words, lexicon)
        self._keyword_rows = list(self._rows_from_keywords())
        keywords = {key for row in self._keyword_rows for element in row.elements for key in _literals(element.phrases)}
        for word in self.words:
            word.is_small = word.text in lexicon.small
            # As typed: the Italian "è" is no "e".
            word.is_joint = word.text in lexicon.joints and (word.typed.isascii() or len(word.text) > 1)
            word.keys = lexicon.keys(word.text) | {key for key in keywords if _is_key(word.text, key)}
        self.asked_domains = _domains_of(lexicon, frozenset(situation.asked_for)) | _ALWAYS_ASKED
        self.faint_too = self._find_mentions()
        self.mentions = [one for one in self.faint_too if one.quality > FAINT]

    def _find_mentions(self) -> list[Mention]:
        situation, lexicon = self._situation, self.lexicon
        wanted = {*_domains(lexicon), *(slot for row in self._keyword_rows for slot in _slots(row))}
        domains = {domain: self._names(domain) for domain in sorted({*wanted, "player", MONTH, WEEKDAY, DAYS_AHEAD})}
        names = find_names(self.words, {domain: names for domain, names in domains.items() if names}, lexicon)
        names = [one for one in names if one.is_whole or self._may_be_meant(one, domains[one.domain])]
        names = without_hidden(self.words, names, self.asked_domains)
        speaker = situation.grammar.speaker
        names += [one._replace(domain="rival") for one in names if one.domain == "player" and speaker not in one.ids]
        mentions = find_numbers(self.words, names, lexicon, situation.today, situation.deadline)
        named = {at for one in mentions if one.is_whole and one.quality > FAINT for at in range(one.start, one.end)}
        typos: dict[str, set[str]] = {}
        for at, word in enumerate(self.words):
            if at not in named and not word.is_cue and not lexicon.knows(word.text) and len(word.text) < 20:
                if word.text not in typos:
                    typos[word.text] = lexicon.keys_with_a_typo(word.text)
                word.keys |= typos[word.text]
        new = list(likely_names(self.words, mentions, lexicon)) if NEW_NAME in wanted else []
        return [*mentions, *new, *(possible_names(self.words, new) if NEW_NAME in self.asked_domains else ())]

    def _may_be_meant(self, mention: Mention, names: NameList) -> bool:
        """Where some names of its kind are on offer, a part of a name counts only for those."""
        offered = {value for option in self._situation.options for one in option for value in one.values}
        return not offered.isdisjoint(mention.ids) or offered.isdisjoint(key for _, key in names)

    def _names(self, domain: str) -> NameList:
        """Those of the word files, the game and the sentence files. The game says which ids there are."""
        own = self._situation.names.get(domain)
        if own is None:
            names = list(self._situation.grammar.vocabulary.index(domain).items())
        else:
            names = [(folded_words(text), key) for key, texts in own.items() for text in texts]
        known = {key for _, key in names} if own is None else own.keys()
        is_open = own is None and not names
        everyday = [name for name in _everyday_names(self.lexicon, domain) if is_open or name[1] in known]
        taken = {name for name, _ in everyday}
        return (*(one for one in names if one[0] not in taken), *everyday)

    def _rows_from_keywords(self) -> Iterator[Row]:
        """For an offered word that no sentence file has, as a plug-in game's: its keyword, then its values."""
        grammar, lexicon = self._situation.grammar, self.lexicon
        offered = {one.word for option in self._situation.options for one in option}
        for word in sorted(offered - _words_with_rows(lexicon)):
            # The root of a long keyword stands for its other forms.
            spellings = sorted(grammar.vocabulary.spellings(word))
            roots = ("_".join([*text[:-1], text[-1].rstrip("aeioy") + "*" * (len(text[-1]) > 2)]) for text in spellings)
            keyword = "|".join(roots)
            for slots in _plain_forms(grammar.specs[word]):
                meaning = " ".join([word, *slots])
                yield from lexicon.compile("order", meaning, " .. ".join([keyword, *slots]))
                yield from lexicon.compile("hint", meaning, " ".join(slots)) if slots else ()

    @cached_property
    def passages(self) -> list[range]:
        """The sentences, and the parts of a very long one."""
        found = []
        for _, sentence in groupby(range(len(self.words)), key=lambda at: self.words[at].sentence):
            first, *rest = sentence
            whole = range(first, first + 1 + len(rest))
            found += [whole[at : at + _LONGEST_PASSAGE] for at in range(0, len(whole), _LONGEST_PASSAGE)]
        return found

    @cached_property
    def passage_of(self) -> list[range]:
        return [passage for passage in self.passages for _ in passage]

    @cached_property
    def _found(self) -> list[Match]:
        domains = _collected(self.lexicon) - {"number"}
        listed = {at for one in self.mentions if one.domain in domains for at in range(one.start, one.end)}
        return list(Matcher(self.words, self.mentions, listed).matches(self.lexicon, self._keyword_rows))

    @property
    def classes(self) -> list[Match]:
        return [one for one in self._found if one.row.kind == "class"]

    @cached_property
    def matches(self) -> list[Match]:
        specs = self._situation.grammar.specs
        found = (one for one in self._found if one.row.kind != "class")
        known = [one for one in found if one.row.kind == "answer" or all(word in specs for word in one.row.words)]
        asking = {word.sentence for word in self.words if "?" in word.after}
        for match in known:
            # The question mark counts as a word of the pattern.
            match.size += match.row.kind == "question" and self.words[match.start].sentence in asking
        return known

    @cached_property
    def chosen(self) -> list[Match]:
        """The matches that best account for the words, each word once."""
        matches = [match for match in self.matches if match.row.kind != "answer"]
        return go_on_with_lists(self.words, choose(matches, self._situation.asked_for), matches)

    def line_of(self, match: Match) -> str:
        return self._lines[self.words[match.start].line].strip()

    def unread(self, chosen: Sequence[Match]) -> set[int]:
        """The words that are in no match, and are no small word, greeting or signature."""
        return self._content - {at for match in chosen for at in match.taken}

    def unused_names(self, matches: Sequence[Match], words: Collection[str]) -> list[str]:
        """As typed, the names that an order of these words' groups could have, and that none of the matches has."""
        group_of, specs = self._situation.group_of, self._situation.grammar.specs
        groups = {group_of(word) for word in words}
        rows = (row for row in self.lexicon.rows if row.kind == "order" and row.words[0] in specs)
        domains = {slot for row in rows if group_of(row.words[0]) in groups for slot in _slots(row)} - _IN_ANY_CHAT
        taken = {at for match in matches for at in match.taken}
        ids = {key for match in matches for mention in match.slots.values() for key in mention.ids}
        ids |= {key.lstrip("0123456789 ") for match in matches for keys in match.implied.values() for key in keys}
        unused = (
            self.words[one.start : one.end]
            for one in self.mentions
            if one.domain in domains and one.is_whole and one.quality > MISSPELT
            if ids.isdisjoint(one.ids) and taken.isdisjoint(range(one.start, one.end))
        )
        return list(dict.fromkeys(" ".join(word.typed for word in name) for name in unused))

    @cached_property
    def _content(self) -> set[int]:
        courtesies = self.lexicon.greetings | set(folded_words(self._situation.grammar.speaker or ""))
        return {at for at, word in enumerate(self.words) if not word.is_small and word.text not in courtesies}

    @property
    def greeting_lines(self) -> set[int]:
        return set(range(len(self._lines))) - {self.words[at].line for at in self._content}

    def questions_in(self, lines: Collection[int], read: Collection[int]) -> list[tuple[str, bool]]:
        """Those on these lines, outside the sentences that were `read`, each with whether it is telling."""
        found = []
        for passage in self.passages:
            words = self.words[passage.start : passage.stop]
            if "?" in words[-1].after and words[0].line in lines and words[0].sentence not in read:
                text = "".join(word.typed + (word.after or " " * (word.line != words[-1].line)) for word in words)
                found.append((text.strip(), not self._telling.isdisjoint(passage)))
        return found

    @property
    def telling_lines(self) -> set[int]:
        return {self.words[at].line for at in self._telling}

    @cached_property
    def _telling(self) -> set[int]:
        situation = self._situation
        offered = [one for option in situation.options for one in option]
        slots = {
            slot.domain for one in offered for slot in situation.grammar.specs[one.word].slots_of(one.values) or ()
        }
        starts = [mention.start for mention in self.mentions if mention.domain in slots - {"player", *NUMERIC}]
        starts += [
            one.start for one in self.matches if one.row.kind == "order" and one.row.words[0] in situation.asked_for
        ]
        return set(starts)


def _plain_forms(spec: OrderSpec) -> Iterator[list[str]]:
    """The slots of each form that has no free text, as a pattern writes them."""
    for form in spec.slots:
        domains = ["number" if slot.domain in NUMERIC else slot.domain for slot in form]
        if "text" not in domains and len(domains) <= 3:
            counts = (domains[: at + 1].count(domain) for at, domain in enumerate(domains))
            yield [f"{{{domain}{n if n > 1 else ''}}}" for domain, n in zip(domains, counts, strict=True)]


def _slots(row: Row) -> Iterator[str]:
    return (domain_of(slot) for element in row.elements for slot in element.slots)


def _literals(phrases: dict[str, list[tuple[str, ...]]]) -> Iterator[str]:
    return (word for first, rests in phrases.items() for rest in rests for word in (first, *rest))


def _is_key(word: str, key: str) -> bool:
    return word.startswith(key[:-1]) if key.endswith("*") else word == key


@lru_cache(maxsize=32)
def _domains(lexicon: Lexicon) -> set[str]:
    return {*_collected(lexicon), *(domain for row in lexicon.rows for domain in _slots(row))}


@lru_cache(maxsize=256)
def _domains_of(lexicon: Lexicon, words: frozenset[str]) -> set[str]:
    rows = [row for row in lexicon.rows if row.kind != "question" and not words.isdisjoint(row.words)]
    implied = {domain for row in rows for domain, _ in IMPLIED_SLOT.findall(row.meaning)}
    return implied | {domain for row in rows for domain in _slots(row)}


@lru_cache(maxsize=32)
def _words_with_rows(lexicon: Lexicon) -> set[str]:
    return {word for row in lexicon.rows for word in row.words}


@lru_cache(maxsize=32)
def _collected(lexicon: Lexicon) -> set[str]:
    return {domain for row in lexicon.rows for domain, sign in IMPLIED_SLOT.findall(row.meaning) if sign == "*"}


@lru_cache(maxsize=256)
def _everyday_names(lexicon: Lexicon, domain: str) -> NameList:
    return tuple((folded_words(text), key) for text, key in lexicon.names(domain))
