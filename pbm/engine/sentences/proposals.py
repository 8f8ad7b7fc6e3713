"""Every order that a text may mean, from the patterns that fit it and from guesses, before any is weighed."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from pbm.engine.sentences import moods
from pbm.engine.sentences.guesses import guesses, slots_of
from pbm.engine.sentences.lexicon import SLOT
from pbm.engine.sentences.matching import Match
from pbm.engine.sentences.names import Mention
from pbm.engine.sentences.new_names import NEW_NAME
from pbm.engine.sentences.ranking import lines_of
from pbm.engine.sentences.references import corrected, fill_named_before
from pbm.engine.sentences.scanning import Scan
from pbm.engine.sentences.situation import Situation

_ORDERS = ("order", "more", "hint")
# In words. A longer mail is read by its patterns alone.
_LONGEST_GUESSED = 300


@dataclass(eq=False)
class Proposal:
    """One order at one place in the text. `lines` are its versions, and `match` is the best way it was found."""

    lines: tuple[str, ...]
    template: str
    match: Match
    kind: str
    """The order without its names, such as "WINNER me" or "ACTION explore"."""
    passage: range = field(init=False)
    sources: set[str] = field(default_factory=set)
    """Each way it was found, and whether the game asks for it."""
    is_certain: bool = False
    score: int = 0

    @property
    def word(self) -> str:
        return self.kind.partition(" ")[0]

    @cached_property
    def names(self) -> dict[str, Mention]:
        return {slot: self.match.slots[slot] for slot in slots_of(self.template) if slot in self.match.slots}

    @cached_property
    def main(self) -> Mention | None:
        return next(iter(self.names.values()), None)

    @property
    def start(self) -> int:
        return self.main.start if self.main else self.match.start

    @property
    def is_guess(self) -> bool:
        return self.match.row.kind == "guess"

    @property
    def is_plain(self) -> bool:
        """Whether a pattern for an order has its words, and nothing speaks against it."""
        return not self.sources.isdisjoint(("plain order", "plain more"))


def propose(scan: Scan, doubts: moods.Doubts, weighed: Collection[str], situation: Situation) -> list[Proposal]:
    """`weighed` are the kinds of order that have weights. Any other kind is read by its patterns alone."""
    sources = _sources(scan, doubts, situation)
    # Where the patterns account for every word, as a club's own may, the weights do not overrule them.
    unread_lines = {scan.words[at].line for at in scan.unread([one for one in scan.chosen if one.marker != "aside"])}
    is_all_read = not unread_lines and "doubted" not in sources.values()
    hinted = Counter(match.row.words for match, source in sources.items() if source == "plain hint")
    if len(scan.words) <= _LONGEST_GUESSED:
        words = {kind.partition(" ")[0] for kind in weighed}
        sources |= dict.fromkeys(guesses(scan, situation.grammar.specs.keys() & words), "guess")
    proposals = [one for one in _merged(scan, sources, situation) if not one.is_guess or one.kind in weighed]
    unweighed = {one for one in proposals if one.is_plain and one.kind not in weighed}
    proposals = _without_misreadings(scan, proposals, unweighed)
    for one in proposals:
        is_asked = one.word in situation.asked_for
        is_only_hint = is_asked and "plain hint" in one.sources and hinted[one.match.row.words] == 1
        one.is_certain = (is_all_read and one.is_plain) or (is_only_hint and (is_all_read or bool(situation.earlier)))
        # A made-up name may be any word, so its own line says more than the weights of its letters.
        is_roster_line = is_asked and NEW_NAME in one.names and scan.words[one.start].line not in unread_lines
        one.is_certain |= one in unweighed or (one.is_plain and is_roster_line)
        # Where a plain order has no place now, its writer should hear why.
        if not (is_asked or one.is_plain):
            one.sources.add("not asked for")
        if offered := situation.offered.get(one.word):
            if not offered.isdisjoint(map(str.casefold, one.lines)):
                one.sources.add("offered")
            elif not one.is_plain:
                one.sources.add("not offered")
    return _as_offered(proposals, situation)


def _as_offered(proposals: Sequence[Proposal], situation: Situation) -> list[Proposal]:
    """Where a group offers just one word, as only CAMP before the first turn, going to a name on offer means that."""
    words = Counter(situation.group_of(word) for word in situation.offered)
    only = {
        (situation.group_of(one.word), one.start): one
        for one in proposals
        if one.main and "offered" in one.sources and words[situation.group_of(one.word)] == 1
    }
    kept = []
    for one in proposals:
        if (meant := only.get((situation.group_of(one.word), one.start))) and one.main and one.word != meant.word:
            meant.is_certain |= one.is_plain or one.is_certain
        else:
            kept.append(one)
    return kept


def _without_misreadings(scan: Scan, proposals: Sequence[Proposal], unweighed: set[Proposal]) -> list[Proposal]:
    """Leaves out those that want words which a pattern has plainly read as something else."""
    taken, passages = {at for one in unweighed for at in one.match.taken}, {one.passage for one in unweighed}
    # The 21 of "see you at 21" is no section.
    ignored = (name for match in scan.chosen if match.marker == "ignore" for name in match.slots.values())
    times = {name.start for name in ignored if name.domain in ("number", "day", "time")}
    # In "if Ben attacks me, play the card", Ben belongs to the condition.
    ifs = {match.start for match in scan.matches if match.marker == "unsure"}
    conditions = [one.match for one in proposals if one.is_plain and one.match.start in ifs]
    in_condition = {at for match in conditions for at in range(match.start, match.end)}

    def is_misread(one: Proposal) -> bool:
        if "outranked" in one.sources and not one.is_plain and not taken.isdisjoint(one.match.taken):
            return True
        if not one.main:
            return one.is_guess and one.passage in passages
        is_time = one.start in times and one.main.domain == "section"
        return not one.is_plain and (is_time or one.start in in_condition or (one.is_guess and one.start in taken))

    return [one for one in proposals if not is_misread(one)]


def _sources(scan: Scan, doubts: moods.Doubts, situation: Situation) -> dict[Match, str]:
    """The matches for orders, the best first, each with how well it stands."""
    fill_named_before(scan.chosen, scan.mentions)
    said = corrected([match for match in scan.chosen if not moods.is_doubted(match, doubts)], scan.mentions)
    plain = moods.not_taken_back(said, situation)
    sources = {match: f"plain {kind}" for kind in _ORDERS for match in plain if match.row.kind == kind}
    for match in scan.chosen:
        if match.row.kind in _ORDERS:
            sources.setdefault(match, "doubted")
    for match in scan.matches:
        if match.row.kind == "order" and "^}" not in match.row.meaning:
            sources.setdefault(match, "outranked")
    return sources


def _merged(scan: Scan, sources: Mapping[Match, str], situation: Situation) -> list[Proposal]:
    found: dict[object, Proposal] = {}
    for match, source in sources.items():
        for template in match.row.templates:
            if lines := lines_of(match, template, situation):
                names_speaker = lines[0].endswith(f" {situation.grammar.speaker}")
                fresh = Proposal(lines, template, match, _kind(template, names_speaker))
                fresh.passage = scan.passage_of[fresh.start]
                found.setdefault((lines, fresh.start if fresh.main else fresh.passage), fresh).sources.add(source)
    return list(found.values())


@lru_cache(maxsize=1024)
def _kind(template: str, names_speaker: bool) -> str:
    words = SLOT.sub(" ", template.partition("[")[0]).replace(":", " ").split()
    return " ".join([*(word for word in words if word != "FOR"), *["me"] * names_speaker])
