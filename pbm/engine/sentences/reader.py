"""Reads plain sentences: finds names and patterns, weighs the orders that they may mean, and ranks the legal ones."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import islice, product

from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.engine.sentences import moods
from pbm.engine.sentences.features import Features
from pbm.engine.sentences.lexicon import Lexicon
from pbm.engine.sentences.matching import choose
from pbm.engine.sentences.network import Network
from pbm.engine.sentences.proposals import Proposal, propose
from pbm.engine.sentences.ranking import MOST_READINGS, Candidate, attempts, versions_of
from pbm.engine.sentences.references import fill_lists
from pbm.engine.sentences.scanning import Scan
from pbm.engine.sentences.situation import Reading, Situation, Understanding
from pbm.engine.sentences.weighing import MOST_ORDERS, likely, weigh

_MOST_BESIDE_A_QUESTION = 3
# The best guess for a word, if it has this score, is not dropped to make the rest legal.
_SURE = 150
_Group = tuple[list[Reading], tuple[Reading, Refusal] | None]
_Choice = tuple[dict[str, list[Candidate]], dict[str, _Group]]


def read_sentences(
    lines: Sequence[str], lexicons: Sequence[Lexicon], network: Network, situation: Situation
) -> Understanding:
    """`lexicons` has the writer's own language first."""
    scan = Scan(lines, lexicons, situation)
    found = Understanding(telling_lines=scan.telling_lines, greeting_lines=scan.greeting_lines)
    answers = choose([match for match in scan.matches if match.row.kind == "answer"], ())
    if len({match.row.meaning for match in answers}) == 1 and not scan.unread(answers) and "?" not in "".join(lines):
        found.answer = answers[0].row.meaning
    chosen = scan.chosen
    if len(chosen) > 10 * MOST_ORDERS:
        return found
    proposals, features = proposals_in(scan, () if found.answer else network.kinds, situation)
    weigh(proposals, features, network)
    candidates, groups = _best_choice(scan, proposals, situation)
    legal = [readings for readings, _ in groups.values() if readings]
    found.readings = [sum(parts, ()) for parts in islice(product(*legal), MOST_READINGS)] if legal else []
    found.refused = [refused for readings, refused in groups.values() if refused and not readings]
    used = [one.match for name in groups if any(groups[name]) for one in candidates[name] if one.match]
    found.used_lines = {scan.words[at].line for match in used for at in match.taken}
    if legal:
        set_aside = [match for match in chosen if match.marker or match.row.kind == "question"]
        set_aside += [one.match for one in proposals if "doubted" in one.sources]
        found.unused_names = scan.unused_names([*used, *set_aside], {one.word for one in found.readings[0]})
    unread = Counter(scan.words[at].sentence for at in scan.unread(chosen))
    ordered = {name for match in used for name in match.slots.values()}
    for match in chosen:
        # A longer question wants more than what the rules say of one name, and so is left for a person.
        is_plain = match.row.kind == "question" and unread[scan.words[match.start].sentence] <= _MOST_BESIDE_A_QUESTION
        if is_plain and ordered.isdisjoint(match.slots.values()):
            asked = versions_of(match, match.row.meaning, situation, scan.line_of(match))
            found.questions += asked[:1]
            found.used_lines |= {scan.words[match.start].line} if asked else set()
    read = {
        scan.words[match.start].sentence for match in (*used, *(one for one in chosen if one.row.kind == "question"))
    }
    found.other_questions = scan.questions_in(found.used_lines, read)
    return found


def proposals_in(scan: Scan, weighed: Collection[str], situation: Situation) -> tuple[list[Proposal], Features]:
    rivals = [one for one in scan.mentions if one.domain == "rival" and situation.grammar.speaker]
    doubts = moods.doubts(scan.words, scan.chosen, rivals, scan.lexicon)
    proposals = propose(scan, doubts, weighed, situation)
    return proposals, Features(scan, proposals, doubts, situation)


def _best_choice(scan: Scan, proposals: Sequence[Proposal], situation: Situation) -> _Choice:
    """An order that is refused gives way to a likely one that wanted the same words, if all is legal then."""
    meant = likely(proposals)
    scores = {one.lines[0]: one.score for one in sorted(proposals, key=lambda one: one.score)}
    first = _read_groups(scan, meant, scores, situation)
    failed = {name for name, (readings, _) in first[1].items() if not readings}
    for out in [one for one in meant if situation.group_of(one.word) in failed][:MOST_READINGS]:
        others = likely([one for one in proposals if one.lines != out.lines])
        if any(one.score >= 0 and one not in meant for one in others):
            second = _read_groups(scan, others, scores, situation)
            if all(readings for readings, _ in second[1].values()):
                return second
    return first


def _read_groups(scan: Scan, meant: Sequence[Proposal], scores: Mapping[str, int], situation: Situation) -> _Choice:
    fill_lists([one.match for one in meant], scan.chosen, scan.mentions, scan.words, situation.group_of)
    candidates = _candidates(scan, meant, situation)
    return candidates, {name: _read_group(one, scores, situation) for name, one in candidates.items()}


def _candidates(scan: Scan, meant: Sequence[Proposal], situation: Situation) -> dict[str, list[Candidate]]:
    """By group. What is written with its keyword stands, whatever the chat around it says."""
    second_thoughts = [match.start for match in scan.chosen if match.marker == "instead"]
    given = {one.word for one in situation.exact if not situation.grammar.specs[one.word].repeatable}
    groups: dict[str, list[Candidate]] = defaultdict(list)
    for one in meant:
        versions = versions_of(one.match, one.template, situation, scan.line_of(one.match))
        if versions and one.word not in given and not _is_needless(versions, situation):
            rank = (bisect_left(second_thoughts, one.start), one.score)
            is_sure = one.score >= max(_SURE, *(other.score for other in meant if other.word == one.word))
            groups[situation.group_of(one.word)].append(Candidate(versions, rank, one.match, one.is_plain or is_sure))
    return groups


def _is_needless(versions: Sequence[Order], situation: Situation) -> bool:
    """A bare word that is not offered, such as AGREE before any report, must not sink the rest of its group."""
    first = versions[0]
    if not set(map(str, versions)).isdisjoint(map(str, situation.exact)):
        return True
    return not (first.values or first.word in situation.offered) and bool(situation.check([first]))


def _read_group(candidates: Sequence[Candidate], scores: Mapping[str, int], situation: Situation) -> _Group:
    """Its legal readings, or else the first that was refused."""
    name = situation.group_of(candidates[0].word)
    exact = [Candidate((one,), (MOST_ORDERS, 0)) for one in situation.exact if situation.group_of(one.word) == name]
    # An answer to a reading changes the part that it names.
    shared = set.intersection(*(set(reading) for reading in situation.earlier)) if situation.earlier else set()
    said = {one.word for one in (*candidates, *exact)}
    kept = [
        Candidate((one,), (-1, 0))
        for reading in situation.earlier[:1]
        for one in reading
        if one in shared and situation.group_of(one.word) == name and one.word not in said
        # Or an attack would come after the DRAW that it was meant to replace.
        if one.values or not situation.grammar.specs[one.word].repeatable
    ]
    refused = None
    every = [*kept, *sorted([*exact, *candidates], key=lambda one: situation.text.find(one.versions[0].line))]
    # If not all of it can stand, the least likely goes, or a bare word such as TIE, or all that is not plain.
    weak = [one for one in candidates if not (one.is_plain and one.versions[0].values)]
    weak = sorted(weak, key=lambda one: one.rank[1])[:MOST_READINGS]
    fewer = [*([one for one in every if one is not out] for out in weak), [one for one in every if one.is_plain]]
    for parts in [every, *(parts for parts in fewer if len(parts) < len(every))]:
        for readings in attempts(parts, scores, situation) if any(one.match for one in parts) else ():
            outcomes = [(reading, situation.check(reading)) for reading in readings]
            if legal := [reading for reading, refusal in outcomes if not refusal]:
                return legal[:MOST_READINGS], None
            refused = refused or next(((reading, refusal) for reading, refusal in outcomes if refusal), None)
    return [], refused if any(
        one.is_plain or (one.rank[1] > 0 and one.word in situation.asked_for) for one in candidates
    ) else None
