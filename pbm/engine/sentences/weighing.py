"""Weighs each order that a pattern or a guess proposes, and keeps those that are likely to be meant."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from pbm.engine.sentences.names import Mention
from pbm.engine.sentences.proposals import Passage, Proposal

# By a proposal's kind, or ANY, and then by feature: hundredths of the log of the odds that it is meant.
Weights = Mapping[str, Mapping[str, int]]
ANY = "*"
MOST_ORDERS = 60
# These weights say whether a passage gives any order. What it lacks of a sure score counts against its proposals.
PASSAGE = "passage"
_SURE_PASSAGE = 300
# The least score of a proposal, by how many things speak against it.
# They are below even odds, as a wrong reading costs its writer a "no", and one that is missed a whole mail.
_LEAST = (-250, -140, -60, -60)
# Below this, not even patterns that account for every word make a proposal likely.
_LEAST_CERTAIN = -600


def weigh(proposals: Sequence[Proposal], weights: Weights) -> None:
    """Gives each its score."""
    passages = {one.passage for one in proposals}
    lacking = {one: max(_SURE_PASSAGE - _sum(weights, PASSAGE, one.features), 0) for one in passages}
    for one in proposals:
        score = _sum(weights, ANY, one.features) + _sum(weights, one.kind, one.features) - lacking[one.passage]
        is_lifted = one.is_certain and (score > _LEAST_CERTAIN or one.kind not in weights)
        one.score = max(score, 0) if is_lifted else score


def likely(proposals: Sequence[Proposal]) -> list[Proposal]:
    """In the order of the text. Of those that want the same name or number, the likeliest."""
    best = max((one.score for one in proposals), default=0)
    kept: list[Proposal] = []
    users: dict[int, list[Proposal]] = defaultdict(list)
    first_of: dict[tuple[Passage | None, str], Proposal] = {}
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


def _sum(weights: Weights, kind: str, features: set[str]) -> int:
    table = weights.get(kind, {})
    return sum(map(table.__getitem__, table.keys() & features))


def _least(one: Proposal, best: int) -> int:
    """It needs more if it is not the likeliest of its mail, and as a guess if its word is bare or not asked for."""
    is_bare, is_unasked = one.lines[0] == one.word, "not asked for" in one.sources
    return _LEAST[(one.score < best) + one.is_guess * (is_bare + is_unasked)]


def _place(one: Proposal) -> int:
    """A bare word such as DONE, which no pattern places, comes after the other orders of its passage."""
    return one.passage.words.stop if one.is_guess and " " not in one.lines[0] else one.start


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
