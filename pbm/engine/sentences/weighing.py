"""Weighs each order that a pattern or a guess proposes, and keeps those that are likely to be meant."""

from collections import defaultdict
from collections.abc import Sequence

from pbm.engine.sentences.features import Features
from pbm.engine.sentences.names import Mention
from pbm.engine.sentences.network import Network, inputs_of
from pbm.engine.sentences.proposals import Proposal

MOST_ORDERS = 60
# The least score of a proposal, by how many things speak against it.
# They are at most even odds, as a wrong reading costs its writer a "no", and one that is missed a whole mail.
_LEAST = (-100, -30, 0, 0)
# In words. The network was fitted to short mails, so it reads a long one in parts, each with some words around it.
_PART, _AROUND = 48, 12


def weigh(proposals: Sequence[Proposal], features: Features, network: Network) -> None:
    """Gives each its score, in hundredths of the log of the odds that it is meant."""
    parts: dict[int, list[Proposal]] = defaultdict(list)
    for one in proposals:
        parts[one.passage.start // _PART].append(one)
    for part in parts.values():
        used = [at for one in part for at in (*one.match.taken, one.passage[0], one.passage[-1])]
        used += [at for one in part for name in one.names.values() for at in (name.start, name.end - 1)]
        words = range(max(0, min(used) - _AROUND), min(max(used) + 1 + _AROUND, len(features.words)))
        for one, odds in zip(part, network.scores(inputs_of(features, words, part, network.number)), strict=True):
            score = round(100 * float(odds))
            one.score = max(score, 0) if one.is_certain else score


def likely(proposals: Sequence[Proposal]) -> list[Proposal]:
    """In the order of the text. Of those that want the same name or number, the likeliest."""
    best = max((one.score for one in proposals), default=0)
    kept: list[Proposal] = []
    users: dict[int, list[Proposal]] = defaultdict(list)
    first_of: dict[tuple[range | None, str], Proposal] = {}
    for one in sorted((one for one in proposals if one.score >= _least(one, best)), key=lambda one: -one.score):
        places = {at: name for name in one.names.values() for at in range(name.start, name.end)}
        # OUT nobody does not go with OUT Hans, but two readings of one word, such as two actions, may both be offered.
        is_at_odds = bool(first_of.get((None if one.is_guess else one.passage, one.word), one).main) != bool(one.main)
        if not is_at_odds and all(_may_share(one, other, name) for at, name in places.items() for other in users[at]):
            kept.append(one)
            first_of = {(one.passage, one.word): one, (None, one.word): one} | first_of
            for at in places:
                users[at].append(one)
    by_pattern = {one.lines: one for one in proposals if one.is_plain}
    place = {one: _place(by_pattern.get(one.lines, one) if one.is_guess else one) for one in kept}
    return sorted(_said_once(kept), key=place.__getitem__)


def _said_once(proposals: Sequence[Proposal]) -> list[Proposal]:
    """An order goes if another has all of its words: "Hans killed" and "he got one" are one kill."""
    found: dict[frozenset[str], Proposal] = {}
    for one in sorted(proposals[:MOST_ORDERS], key=lambda one: -len(one.lines[0])):
        words = frozenset(one.lines[0].split()) - {"1"}
        if not any(words < other for other in found):
            found.setdefault(words, one)
    return list(found.values())


def _least(one: Proposal, best: int) -> int:
    """It needs more if it is not the likeliest of its mail, and as a guess if its word is bare or not asked for."""
    is_bare, is_unasked = one.lines[0] == one.word, "not asked for" in one.sources
    return _LEAST[(one.score < best) + one.is_guess * (is_bare + is_unasked)]


def _place(one: Proposal) -> int:
    """A bare word such as DONE, which no pattern places, comes after the other orders of its passage."""
    return one.passage.stop if one.is_guess and " " not in one.lines[0] else one.start


def _may_share(one: Proposal, other: Proposal, name: Mention) -> bool:
    """Hans may both kill and fall, or get two things, but a number counts one thing and a word is one kind of name."""
    if one.match is other.match:
        return True
    if name.domain == "number" or all(used.domain != name.domain for used in other.names.values()):
        return False
    if name is one.main and other.main and other.main.start == name.start:
        # As in "a helmet each for Hans and Otto".
        is_for_another = any(
            own.domain == "member" and other.names.get(slot, own).ids != own.ids for slot, own in one.names.items()
        )
        return (one.word != other.word or is_for_another) and one.score > 0
    return True
