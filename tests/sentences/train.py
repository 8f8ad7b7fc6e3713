"""Fits mailbox_rules/sentence_weights.json to the labelled mails in training.jsonl. `make weights` runs it."""

import gc
import json
import re
import sys
from collections import defaultdict
from itertools import compress, product
from typing import NamedTuple
from unittest.mock import patch

import numpy
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from pbm.club.sentences import WEIGHTS, load_weights
from pbm.engine.sentences import reader
from pbm.engine.sentences.proposals import Proposal
from pbm.engine.sentences.scanning import Scan
from pbm.engine.sentences.weighing import ANY, PASSAGE
from pbm.engine.text import folded_words
from tests.support import sentence_sets
from tests.support.harness import Club

# How closely the weights may follow the mails, and how much more so for a feature that is no single word.
CLOSENESS, STRUCTURE = 0.2, 3
MOST_WEIGHTS = 50_000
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
    r"^MEET (\d\d)/(\d\d)/(\d+).*": r"MEET \3-\2-\1",
    r"^(MEET \S+) .*": r"\1",
    r"^MOVE south-?east": "MOVE D4",
    r"^MOVE south-west": "MOVE D3",
    r"^MOVE north-west": "MOVE B3",
    r"^MOVE north-east": "MOVE B4",
    r"^MOVE east": "MOVE C5",
    r"^MOVE west": "MOVE C3",
    r"\+": "plus ",
    r" -": " minus ",
    r"shard$": "shards",
    r" days?$": "",
}
LISTS = ("OUT", "KILLS", "LOOT", "BUY")


class Example(NamedTuple):
    """`label` is the labelled order that this proposal is, if any. `passage` tells apart those of all mails."""

    proposal: Proposal
    label: tuple | None
    passage: tuple
    has_orders: bool


def plain(line):
    for pattern, instead in SAME.items():
        line = re.sub(pattern, instead, line)
    return tuple(word for word in folded_words(line) if word not in ("1", "the", "mercenary", "i", "gli", "le"))


def labelled(mail):
    for line in mail["orders"]:
        word, _, rest = line.partition(" ")
        yield from (plain(f"{word} {part.strip()}") for part in (rest.split(",") if word in LISTS else [rest]))


def known_in(club, situation, language):
    """What the worker gives the reader there."""
    with patch.object(reader, "read_sentences", wraps=reader.read_sentences) as watched:
        list(sentence_sets.read(club, situation, language, [{"text": "Some words that are no order"}]))
    _, lexicons, _, known = watched.call_args.args
    return lexicons, known


def examples_of(mail, lexicons, known, kinds):
    wanted, scan = set(labelled(mail)), Scan(mail["text"].splitlines(), lexicons, known)
    place = (mail["situation"], mail["text"])
    for one in reader.proposals_in(scan, kinds, known):
        meant = next((line for line in map(plain, one.lines) if line in wanted), None)
        one.features = set(map(sys.intern, one.features))
        yield Example(one, meant and (place, meant), (place, one.passage.words), bool(wanted))


def scale_of(feature):
    return 0.5 if feature.startswith("around") else 1 if ":" in feature else STRUCTURE


class Table:
    """A row for each list of features, and a column for each feature that several have."""

    def __init__(self, rows):
        numbers = defaultdict(lambda: len(numbers))
        rows = [numpy.array([numbers[feature] for feature in row], numpy.int32) for row in rows]
        columns, starts = numpy.concatenate(rows), numpy.cumsum([0, *map(len, rows)])
        self.names = list(numbers)
        self.scale = numpy.array([scale_of(feature) for _, feature in self.names])
        self.cells = csr_matrix((self.scale[columns], columns, starts))
        self.keep(self.cells.getnnz(axis=0) > 1)

    def keep(self, columns):
        self.cells, self.scale = self.cells[:, columns], self.scale[columns]
        self.names = list(compress(self.names, columns))

    def fit(self, answers):
        options = {"solver": "liblinear", "dual": True, "fit_intercept": False, "tol": 0.3, "random_state": 1}
        return LogisticRegression(C=CLOSENESS, **options).fit(self.cells, answers).coef_[0]

    def weights(self, answers, fitted, most):
        """Those that matter most, fitted again without the others."""
        effects = abs(fitted) * self.scale * self.cells.getnnz(axis=0) ** 0.2
        self.keep(effects >= numpy.sort(effects)[-most:][0])
        return zip(self.names, 100 * self.fit(answers) * self.scale, strict=True)


def fit(examples):
    kinds = {ANY, *(one.proposal.kind for one in examples if one.label)}
    table = Table(product(sorted({ANY, one.kind} & kinds), sorted(one.features)) for one, *_ in examples)
    fitted = table.fit([bool(one.label) for one in examples])
    # A label does not say which passage gives its order. Where no pattern does, take the likeliest.
    best = {examples[at].label: examples[at].passage for at in numpy.argsort(table.cells @ fitted)}
    meant = [bool(one.label) and (one.proposal.is_plain or best[one.label] == one.passage) for one in examples]
    found = list(table.weights(meant, table.fit(meant), MOST_WEIGHTS * 4 // 5))

    passages = {
        one.passage: one for one, is_meant in zip(examples, meant, strict=True) if is_meant or not one.has_orders
    }
    table = Table(product([PASSAGE], sorted(one.proposal.passage.features)) for one in passages.values())
    answers = [one.has_orders for one in passages.values()]
    found += table.weights(answers, table.fit(answers), MOST_WEIGHTS // 5)
    weights = defaultdict(dict)
    for (kind, feature), weight in found:
        weights[kind][feature] = round(weight)
    return weights


def test_fit_the_weights(tmp_path, html_for_pdf, quiet_dice):
    """Run by pytest for the fixtures that the situations need."""
    sets = sentence_sets.mails_by_situation(sentence_sets.SETS / "training.jsonl")
    # A new kind of order has no weights yet, and so is known by its word.
    words = {line.split()[0] for mails in sets.values() for mail in mails for line in mail["orders"]}
    kinds = words | load_weights().keys()
    examples = []
    # Nothing here is garbage until the end.
    gc.disable()
    for (situation, language), mails in sets.items():
        known = known_in(Club(tmp_path / situation / language), situation, language)
        examples += (one for mail in mails for one in examples_of(mail, *known, kinds))
    weights = fit(examples)
    assert {"DESTINATION", "WINNER me", ANY, PASSAGE} <= weights.keys()
    WEIGHTS.write_text(json.dumps(weights, indent=0, sort_keys=True, ensure_ascii=False) + "\n", encoding="utf-8")
