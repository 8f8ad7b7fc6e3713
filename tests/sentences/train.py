"""Fits mailbox_rules/sentence_weights.npz to the labelled mails in training/. `make weights` runs it."""

import gc
import multiprocessing
import re
from unittest.mock import patch

import numpy

from pbm.club.sentences import WEIGHTS
from pbm.engine.sentences import reader
from pbm.engine.sentences.network import Network, inputs_of
from pbm.engine.sentences.scanning import Scan
from pbm.engine.text import folded_words
from tests.sentences import fitting
from tests.sentences.examples import LISTS_OF_TEXTS, Example, renumbered
from tests.support import sentence_sets
from tests.support.harness import Club

# Other ways to write a labelled order, in the situations of tests/support/situations.py.
SAME = {
    r"^CHOOSE .*(WS|BS)$": r"CHOOSE \1",
    r"^SELL shards$": "SELL 3 shards",
    r"^OUT all (The Lads|Spadaccini|Miecznicy)": r"OUT 3 \1",
    r"^OUT all": "OUT 2",
    r"^(TIE|ANNUL).*": r"\1",
    r"^(HERO|GROUP)(.*):.*": r"\1\2",
    r"^EXTEND 1 weeks?": "EXTEND 7 days",
    r"^EXTEND 2 weeks": "EXTEND 14 days",
    r"^(DEADLINE \S+) .*": r"\1",
    r"^MEET (\d\d)/(\d\d)/(\d+)": r"MEET \3-\2-\1",
    r"^MOVE south-?east": "MOVE D4",
    r"^MOVE south-?west": "MOVE D3",
    r"^MOVE north-?west": "MOVE B3",
    r"^MOVE north-?east": "MOVE B4",
    r"^EXTEND 24 hours": "EXTEND 1 day",
    r"^EXTEND 48 hours": "EXTEND 2 days",
    r"^MOVE east": "MOVE C5",
    r"^MOVE west": "MOVE C3",
    r"\+": "plus ",
    r" -": " minus ",
    r"shard$": "shards",
    r" days?$": "",
}
LISTS = ("OUT", "KILLS", "LOOT", "BUY")


def plain(line):
    for pattern, instead in SAME.items():
        line = re.sub(pattern, instead, line)
    return tuple(word for word in folded_words(line) if word not in ("1", "the", "mercenary", "i", "gli", "le"))


def labelled(mail):
    for line in mail["orders"]:
        word, _, rest = line.partition(" ")
        yield from (plain(f"{word} {part.strip()}") for part in (rest.split(",") if word in LISTS else [rest]))


def known_in(club, situation, language):
    """What the worker gives the reader there. The old weights are not needed, and may not fit the code."""
    with (
        patch("pbm.club.sentences.load_network"),
        patch.object(reader, "read_sentences", return_value=reader.Understanding()) as watched,
    ):
        list(sentence_sets.read(club, situation, language, [{"text": "Some words that are no order"}]))
    _, lexicons, _, known = watched.call_args.args
    return lexicons, known


def examples_in(home, situation, language, mails, words):
    """With the texts that their numbers stand for. Every kind of order with one of these words is guessed."""
    lexicons, known = known_in(Club(home / situation / language), situation, language)
    numbers = {name: {} for name in LISTS_OF_TEXTS}
    examples = []
    for mail in mails:
        wanted = set(labelled(mail))
        scan = Scan(mail["text"].splitlines(), lexicons, known)
        proposals, features = reader.proposals_in(scan, AnyKindOf(words), known)
        if proposals:
            inputs = inputs_of(
                features,
                range(len(scan.words)),
                proposals,
                lambda name, text: numbers[name].setdefault(text, len(numbers[name])),
            )
            meant = [next((line for line in map(plain, one.lines) if line in wanted), None) for one in proposals]
            labels = numpy.array([meant.index(line) if line else -1 for line in meant])
            is_plain = numpy.array([one.is_plain for one in proposals])
            examples.append(Example(inputs, numpy.arange(len(labels)), labels, is_plain, bool(wanted)))
    return examples, {name: list(texts) for name, texts in numbers.items()}


class AnyKindOf(frozenset):
    def __contains__(self, kind):
        return super().__contains__(kind.partition(" ")[0])


def test_fit_the_weights(tmp_path, html_for_pdf, quiet_dice):
    """Run by pytest for the fixtures that the situations need, which forked processes keep."""
    sets = sentence_sets.training_mails()
    words = {line.split()[0] for mails in sets.values() for mail in mails for line in mail["orders"]}
    # Next to nothing here is garbage until the end.
    gc.set_threshold(100_000)
    with multiprocessing.get_context("fork").Pool() as pool:
        parts = pool.starmap(examples_in, [(tmp_path, *key, mails, words) for key, mails in sets.items()], 1)
    examples, texts = renumbered(parts)
    model = fitting.fit(examples, texts)
    arrays = fitting.as_arrays(model, texts)
    network = Network(arrays)
    for one in examples[::1000]:
        assert numpy.allclose(network.scores(one.inputs), fitting.scores_of(model, one), atol=0.01)
    numpy.savez_compressed(WEIGHTS, **arrays)
