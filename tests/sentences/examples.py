"""Labelled mails as the network's inputs: which features get weights, and how mails are joined."""

from collections import Counter
from typing import NamedTuple

import numpy

from pbm.engine.sentences.network import Inputs

# Each list of texts, with its field of Inputs.
LISTS_OF_TEXTS = {"words": "word_features", "proposals": "proposal_features", "kinds": "kinds"}
MOST_FEATURES, LEAST_USES = 80_000, 3
# A kind of order with fewer labelled proposals is left to its patterns.
LEAST_EXAMPLES = 20


class Example(NamedTuple):
    """`places` numbers its proposals. A label is the place of the first with the same order, or -1 if not meant."""

    inputs: Inputs
    places: numpy.ndarray
    labels: numpy.ndarray
    is_plain: numpy.ndarray
    has_orders: bool


def renumbered(parts):
    """Each part has examples and the texts that it has numbered. Returns all, numbered as one, and the texts."""
    texts, numbers = {}, {}
    for name, field in LISTS_OF_TEXTS.items():
        uses = Counter()
        for examples, own in parts:
            used = [getattr(one.inputs, field)[one.labels >= 0 if name == "kinds" else ...] for one in examples]
            uses.update(dict(zip(own[name], numpy.bincount(numpy.concatenate(used)).tolist(), strict=False)))
        least = LEAST_EXAMPLES if name == "kinds" else LEAST_USES
        texts[name] = sorted(text for text, count in uses.most_common(MOST_FEATURES) if count >= least)
        numbers[name] = {text: at + 1 for at, text in enumerate(texts[name])}
    found, first = [], 0
    for examples, own in parts:
        new = {name: numpy.array([numbers[name].get(text, 0) for text in own[name]], numpy.int32) for name in own}
        for one in examples:
            fields = {field: new[name][getattr(one.inputs, field)] for name, field in LISTS_OF_TEXTS.items()}
            labels = numpy.where(one.labels < 0, -1, one.labels + first)
            found.append(one._replace(inputs=one.inputs._replace(**fields), places=one.places + first, labels=labels))
            first += len(labels)
    return found, texts


def joined(examples, starts):
    """As one mail, in which each of them begins at its word of `starts`."""
    inputs = [one.inputs for one in examples]
    firsts = numpy.cumsum([0, *(len(one.labels) for one in examples)])

    def field(name, shifts=None):
        arrays = [getattr(one, name) for one in inputs]
        return numpy.concatenate(arrays if shifts is None else [*map(numpy.add, arrays, shifts)])

    whole = Inputs(
        starts[-1] + inputs[-1].length,
        field("word_features"),
        field("word_of", starts),
        field("strengths"),
        field("proposal_features"),
        field("proposal_of", firsts),
        field("kinds"),
        field("spans", starts),
    )
    _, *arrays, has_orders = zip(*examples, strict=True)
    return Example(whole, *map(numpy.concatenate, arrays), any(has_orders))
