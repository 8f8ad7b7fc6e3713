"""Any sentence of a story may open a paragraph, and a reply may quote that without quote marks."""

import pytest
from babel.messages.pofile import read_po

from pbm import shipped
from pbm.club.words import load_vocabulary
from pbm.engine.registry import load_game
from pbm.engine.text import folded_words
from pbm.worker.runtime.shared_words import specs_of


@pytest.mark.parametrize("language", ["it", "pl"])
@pytest.mark.parametrize("name", ["ludus", "territories"])
def test_no_sentence_begins_with_an_order_word(name, language):
    game = load_game(name)
    vocabulary = load_vocabulary(None, game)
    keywords = {text for spec in specs_of(game) for text in vocabulary.spellings(spec.word)}
    texts = []
    for folder in ("mordheim", name):
        with (shipped.TEMPLATES / folder / "locale" / f"{language}.po").open("rb") as file:
            for one in read_po(file):
                if any(comment.startswith("story_") for comment in one.auto_comments):
                    texts += [*one.id, *one.string] if one.pluralizable else [one.id, one.string]
    sentences = [text for text in texts if text[:1].isupper()]
    assert len(sentences) > 100
    assert [text for text in sentences if any(folded_words(text)[: len(word)] == word for word in keywords)] == []
