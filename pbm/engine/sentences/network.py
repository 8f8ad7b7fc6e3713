"""The small neural network that scores proposals: a bidirectional LSTM over the words, with attention.

tests/sentences/fitting.py has the same layers in PyTorch, and `make weights` checks that the two agree.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from pbm.engine.sentences.features import Features
from pbm.engine.sentences.proposals import Proposal

Array = NDArray[Any]
NAMES = 3
PASSAGE = NAMES


class Inputs(NamedTuple):
    """Some words and their proposals. Features and kinds are numbered, and 0 is one that has no weights."""

    length: int
    word_features: Array
    word_of: Array
    """For each of `word_features`, its word."""
    strengths: Array
    proposal_features: Array
    proposal_of: Array
    kinds: Array
    spans: Array
    """For each proposal, the start and end of three names, its passage, its clause and its pattern. Some are empty."""


def inputs_of(
    features: Features, words: range, proposals: Sequence[Proposal], number: Callable[[str, str], int]
) -> Inputs:
    """`number` finds a text in one of the lists "words", "proposals" and "kinds"."""
    of_words = [features.of_word(at) for at in words]
    of_proposals = [sorted(set(features.of_proposal(one))) for one in proposals]
    starts = {features.words[at].clause: at for at in reversed(words)}
    ends = {features.words[at].clause: at + 1 for at in words}
    nothing = (words.start, words.start)

    def spans(one: Proposal) -> list[tuple[int, int]]:
        names = [*((name.start, name.end) for name in one.names.values()), *[nothing] * NAMES][:NAMES]
        clause = features.words[one.start].clause
        return [
            *names,
            (one.passage.start, one.passage.stop),
            (starts[clause], ends[clause]) if one.main else nothing,
            nothing if one.is_guess else (one.match.start, one.match.end),
        ]

    def numbered(name: str, lists: Sequence[Any]) -> tuple[Array, Array]:
        numbers = numpy.array([number(name, text) for texts in lists for text in texts], numpy.int32)
        return numbers, numpy.repeat(numpy.arange(len(lists), dtype=numpy.int32), [*map(len, lists)])

    return Inputs(
        len(words),
        *numbered("words", of_words),
        numpy.array([strength for one in of_words for strength in one.values()], numpy.float16),
        *numbered("proposals", of_proposals),
        numpy.array([number("kinds", one.kind) for one in proposals], numpy.int32),
        numpy.array([*map(spans, proposals)], numpy.int32) - words.start,
    )


class Network:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._numbers = {
            name: {text: at + 1 for at, text in enumerate(arrays[f"{name}.texts"].tobytes().decode().split("\n"))}
            for name in ("words", "proposals", "kinds")
        }
        self.kinds = self._numbers["kinds"].keys()
        self._words = arrays["words.weight"]
        # In double precision, machines differ by far less than the hundredth that scores are rounded to.
        self._arrays = {name: arrays[name].astype(numpy.float64) for name in arrays if not name.startswith("words.")}

    def number(self, name: str, text: str) -> int:
        return self._numbers[name].get(text, 0)

    def scores(self, inputs: Inputs) -> Array:
        """For each proposal, the log of the odds that it is meant."""
        spans, own = inputs.spans, self._arrays
        rows = self._words[inputs.word_features] * inputs.strengths[:, None].astype(numpy.float64)
        words = _added_up(rows, inputs.word_of)
        words = numpy.hstack([self._lstm(words, ""), self._lstm(words[::-1], "_reverse")[::-1], words])
        places = numpy.arange(inputs.length)
        is_inside = (spans[:, :, :1] <= places) & (places < spans[:, :, 1:])

        starts, ends = spans[:, :NAMES, 0], spans[:, :NAMES, 1]
        as_name, pooled = self._layer("name", words), self._layer("pool", words)
        names = (as_name[starts] + as_name[ends - 1]) * (starts < ends)[:, :, None] / 2
        passages = [(start, end) for start, end in spans[:, PASSAGE].tolist()]
        highest = {(start, end): pooled[start:end].max(0) for start, end in {*passages, (0, inputs.length)}}
        parts = [
            names.reshape(len(spans), -1),
            [highest[passage] for passage in passages],
            [highest[0, inputs.length]] * len(spans),
            _added_up(own["proposals.weight"][inputs.proposal_features], inputs.proposal_of),
        ]
        hidden = self._layer("first", numpy.hstack(parts)) + own["kinds.weight"][inputs.kinds]

        attention = self._layer("query", hidden.clip(0)) @ self._layer("key", words).T / 8
        attention += (own["nearness.weight"][inputs.kinds][:, :, None] * is_inside[:, PASSAGE:]).sum(1)
        attention = numpy.exp(attention - attention.max(1, keepdims=True))
        hidden = (hidden + attention / attention.sum(1, keepdims=True) @ self._layer("value", words)).clip(0)
        hidden += self._layer("second", hidden).clip(0)
        scores: Array = (hidden * own["last_by_kind.weight"][inputs.kinds]).sum(1) + self._layer("last", hidden)[:, 0]
        return scores

    def _layer(self, name: str, rows: Array) -> Array:
        result: Array = rows @ self._arrays[f"{name}.weight"].T + self._arrays[f"{name}.bias"]
        return result

    def _lstm(self, words: Array, direction: str) -> Array:
        into, onward, *biases = (
            self._arrays[f"lstm.{name}_l0{direction}"] for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        state = cell = numpy.zeros(onward.shape[1])
        states = []
        for word in words @ into.T + sum(biases):
            gates = (word + onward @ state).reshape(4, -1)
            let_in, kept, _, let_out = 0.5 + numpy.tanh(gates / 2) / 2
            cell = kept * cell + let_in * numpy.tanh(gates[2])
            states.append(state := let_out * numpy.tanh(cell))
        return numpy.array(states)


def _added_up(rows: Array, owners: Array) -> Array:
    """Every word and proposal has some feature, and theirs stand together."""
    return numpy.add.reduceat(rows, numpy.flatnonzero(numpy.diff(owners, prepend=-1)))
