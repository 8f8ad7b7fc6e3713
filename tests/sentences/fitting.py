"""Logistic regression over the features of labelled proposals, by AdaGrad."""

from collections import Counter, defaultdict
from itertools import compress
from typing import NamedTuple

import numpy

from pbm.engine.sentences.weighing import ANY, PASSAGE

MOST_WEIGHTS = 150_000
# A kind of order with fewer labelled proposals is left to its patterns.
LEAST_EXAMPLES = 20
RATE, ROUNDS, BATCH = 0.12, 6, 48
# Most guesses are hopeless at once, and a tenth of those teaches as much as all.
HOPELESS, SHARE_OF_HOPELESS = -6.5, 0.1


class Example(NamedTuple):
    """Features are numbered. Proposals of one passage share that array. `label` is the order that this is, if meant."""

    kind: str
    features: numpy.ndarray
    passage: numpy.ndarray
    label: tuple | None
    is_plain: bool
    has_orders: bool


def scale_of(feature):
    """How fast its weight may grow: a word less than what the patterns found, and a distant word least."""
    return 0.4 if feature.startswith("around") else 1 if ":" in feature else 1.5


class Model:
    """Each row has features and a kind. A feature has one weight for all kinds, and one for each kind in `own`."""

    def __init__(self, rows, kinds, shared, own, names):
        self.tables, self.names = [shared, *own], names
        place = {kind: at * len(names) for at, kind in enumerate(self.tables)}
        self.rows = [
            numpy.concatenate([row, row + place[kind]]) if kind in own else row
            for row, kind in zip(rows, kinds, strict=True)
        ]
        self.scales = numpy.tile(numpy.array([*map(scale_of, names)], numpy.float32), len(self.tables))
        self.weights = numpy.zeros_like(self.scales)

    def batch(self, places):
        rows = [self.rows[at] for at in places]
        columns, owners = numpy.concatenate(rows), numpy.repeat(range(len(rows)), [*map(len, rows)])
        return columns, owners, numpy.bincount(owners, self.weights[columns], len(rows))

    def scores(self):
        places = numpy.array_split(range(len(self.rows)), len(self.rows) // 1000 + 1)
        return numpy.concatenate([self.batch(part)[2] for part in places])

    def fit(self, answers, places, rounds=ROUNDS):
        """To the rows at these places. The later rounds are averaged."""
        chance, answers = numpy.random.default_rng(1), numpy.array(answers)
        self.weights, squares, total = numpy.zeros_like(self.scales), numpy.ones_like(self.scales), 0
        for done in range(rounds):
            for part in numpy.array_split(chance.permutation(places), len(places) // BATCH + 1):
                columns, owners, scores = self.batch(part)
                errors = (0.5 + numpy.tanh(scores / 2) / 2 - answers[part]).astype(numpy.float32)
                counts = (abs(errors) > 0.002)[owners]
                columns, scales = columns[counts], self.scales[columns[counts]]
                slopes = errors[owners[counts]] * scales
                numpy.add.at(squares, columns, slopes**2)
                numpy.subtract.at(self.weights, columns, RATE * scales * slopes / numpy.sqrt(squares[columns]))
            total += self.weights * (done >= rounds // 2)
        self.weights = total / (rounds - rounds // 2)
        return squares - 1

    def best_weights(self, answers, places, most):
        """Those that matter most, fitted again without the others."""
        squares = self.fit(answers, places)
        effects = abs(self.weights) * (squares / numpy.maximum(self.scales, 0.1) ** 2) ** 0.2
        self.scales[effects <= numpy.sort(effects)[-most:][0]] = 0
        self.fit(answers, places)
        for column in numpy.flatnonzero(abs(self.weights) > 0.005):
            table, feature = divmod(column, len(self.names))
            yield self.tables[table], self.names[feature], round(100 * float(self.weights[column]))


def fit(examples, names):
    counts = Counter(one.kind for one in examples if one.label)
    own = sorted(kind for kind in counts if counts[kind] >= LEAST_EXAMPLES)
    model = Model([one.features for one in examples], [one.kind for one in examples], ANY, own, names)
    is_labelled = numpy.array([bool(one.label) for one in examples])
    model.fit(is_labelled, range(len(examples)), rounds=2)
    scores = model.scores()
    # A label does not say which passage gives its order. Where no pattern does, take the likeliest.
    best = {examples[at].label: examples[at].passage for at in numpy.argsort(scores)}
    meant = [bool(one.label) and (one.is_plain or best[one.label] is one.passage) for one in examples]
    is_drawn = numpy.random.default_rng(1).random(len(examples)) < SHARE_OF_HOPELESS
    places = numpy.flatnonzero(is_labelled | (scores > HOPELESS) | is_drawn)
    found = list(model.best_weights(meant, places, MOST_WEIGHTS * 4 // 5))

    telling = [*compress(examples, meant), *(one for one in examples if not one.has_orders)]
    passages = list({id(one.passage): one for one in telling}.values())
    model = Model([one.passage for one in passages], [PASSAGE] * len(passages), PASSAGE, [], names)
    found += model.best_weights([one.has_orders for one in passages], range(len(passages)), MOST_WEIGHTS // 5)
    weights = defaultdict(dict)
    for kind, feature, weight in found:
        weights[kind][feature] = weight
    return weights
