"""Italian articles and prepositions before a name: `{place:section@in}` gives "al Rifugio di Sigmar (30)"."""

import re
from collections.abc import Mapping

_ARTICLES = ("il", "lo", "l'", "la", "i", "gli", "le")
_ENDINGS = dict(zip(_ARTICLES, ("l", "llo", "ll'", "lla", "i", "gli", "lle"), strict=True))
_STEMS = {"a": "a", "da": "da", "di": "de", "in": "ne", "su": "su"}
_CONTRACTED = {stem + end: (word, article) for word, stem in _STEMS.items() for article, end in _ENDINGS.items()}
_OWN_ARTICLE = re.compile(r"(?:(il|lo|la|i|gli|le) |(l)['’])(?=\w)", re.IGNORECASE)


def with_preposition(name: str, preposition: str, nouns: Mapping[str, str], generic: str | None) -> str:
    """`nouns` has the word that says "at" before each noun, such as "nel", which tells its article too.

    "in" stands for that word, and "il" for the article alone. A name that begins with no article and no
    known noun follows the `generic` noun. With none, it is a person's name, which takes an article
    only if it begins with a noun for a person: one that has "da" for "at".
    """
    word, article, place_word = preposition.lower(), "", "in"
    if own := _OWN_ARTICLE.match(name):
        article, name, place_word = (own[1] or "l'").lower(), name[own.end() :], "a"
    words = name.lower().split()
    noun = two if (two := " ".join(words[:2])) in nouns else "".join(words[:1])
    if generic or nouns.get(noun, "").startswith("da"):
        if generic and not article and nouns.get(noun) not in _CONTRACTED:
            noun, name = generic, f"{generic} {name}"
        place_word, usual = _CONTRACTED.get(nouns.get(noun, ""), (place_word, ""))
        article = article or usual
    lead = _joined(place_word if word == "in" else word, article)
    text = lead + name if lead.endswith("'") else (with_euphonic_d(f"{lead} ", name) + name).lstrip()
    return text[:1].upper() + text[1:] if preposition[:1].isupper() else text


def with_euphonic_d(before: str, value: str) -> str:
    """The words before a value, with "ad" before an a and "ed" before an e."""
    vowel = value[:1].lower()
    return f"{before[:-1]}d " if vowel in ("a", "e") and f" {before}".lower().endswith(f" {vowel} ") else before


def _joined(word: str, article: str) -> str:
    if word == "il":
        return article
    return _STEMS[word] + _ENDINGS[article] if article and word in _STEMS else f"{word} {article}".rstrip()
