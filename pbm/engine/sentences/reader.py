"""Reads plain sentences: finds names, matches patterns, drops what is not meant, and ranks the legal orders left."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product

from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.engine.sentences import moods
from pbm.engine.sentences.lexicon import Lexicon
from pbm.engine.sentences.matching import Match, choose, go_on_with_lists
from pbm.engine.sentences.ranking import MOST_READINGS, Candidate, attempts, orders_of
from pbm.engine.sentences.references import corrected, fill_implied
from pbm.engine.sentences.scanning import Scan
from pbm.engine.sentences.situation import Reading, Situation, Understanding

MOST_ORDERS = 60
# A mere hint counts in a clause of its own, or in a sentence with no more words than this beside it.
_MOST_BESIDE_A_HINT = 2
_MOST_BESIDE_A_QUESTION = 3
_STRENGTH = {"hint": 1, "order": 2, "more": 2}


def read_sentences(lines: Sequence[str], lexicons: Sequence[Lexicon], situation: Situation) -> Understanding:
    """`lexicons` has the writer's own language first."""
    scan = Scan(lines, lexicons, situation)
    found = Understanding(telling_lines=scan.telling_lines, greeting_lines=scan.greeting_lines)
    answers = choose([match for match in scan.matches if match.row.kind == "answer"], ())
    if len({match.row.meaning for match in answers}) == 1 and not scan.unread(answers) and "?" not in "".join(lines):
        found.answer = answers[0].row.meaning
    matches, left_out = [match for match in scan.matches if match.row.kind != "answer"], set[str]()
    rivals = [one for one in scan.mentions if one.domain == "rival" and situation.grammar.speaker]
    while True:
        chosen = go_on_with_lists(scan.words, choose(matches, situation.asked_for), matches)
        fill_implied(chosen, scan.mentions, situation.group_of)
        said, chosen = chosen, corrected(moods.meant(scan.words, chosen, rivals, scan.lexicon), scan.mentions)
        if len(chosen) > 10 * MOST_ORDERS:
            return found
        candidates = _candidates(scan, chosen, said, situation)
        groups = {name: _read_group(one, situation) for name, one in candidates.items()}
        # Words that were read as an order which has no place now may have another meaning.
        misplaced = {name for name, (one, _, _) in groups.items() if not one} - _groups_asked_for(situation) - left_out
        if not misplaced:
            break
        left_out |= misplaced
        matches = [one for one in matches if one.row.kind not in _STRENGTH or _group(one, situation) not in left_out]

    legal = [readings for readings, _, _ in groups.values() if readings]
    found.readings = [sum(parts, ()) for parts in islice(product(*legal), MOST_READINGS)] if legal else []
    for readings, refused, used in groups.values():
        if readings or (refused and any(match.row.kind == "order" for match in used)):
            found.refused += [refused] if refused and not readings else []
            found.used_lines |= {scan.words[at].line for match in used for at in match.taken}
    if legal:
        behind = [match for readings, refused, used in groups.values() if readings or refused for match in used]
        set_aside = [match for match in said if match.marker or match.row.kind == "question" or match not in chosen]
        found.unused_names = scan.unused_names([*behind, *set_aside], {one.word for one in found.readings[0]})
    unread = Counter(scan.words[at].sentence for at in scan.unread(chosen))
    for match in chosen:
        # A longer question wants more than what the rules say of one name, and so is left for a person.
        is_plain = match.row.kind == "question" and unread[scan.words[match.start].sentence] <= _MOST_BESIDE_A_QUESTION
        if is_plain and (orders := orders_of(match, situation, scan.line_of(match))):
            found.questions += [versions[0] for versions in orders]
            found.used_lines.add(scan.words[match.start].line)
    return found


def _group(match: Match, situation: Situation) -> str:
    return situation.group_of(match.row.words[0])


def _groups_asked_for(situation: Situation) -> set[str]:
    return {situation.group_of(word) for word in situation.asked_for}


def _candidates(
    scan: Scan, chosen: Sequence[Match], said: Sequence[Match], situation: Situation
) -> dict[str, list[Candidate]]:
    """By group, for each group that the sentences give enough reason to read. `said` has what is not meant too."""
    groups: dict[str, list[Candidate]] = defaultdict(list)
    standing = list(_not_taken_back(chosen, situation))[:MOST_ORDERS]
    referred_to = {name for _, match in standing for names in match.implied.values() for name in names}
    for thought, match in standing:
        if match.row.kind == "hint" and any(referred_to & set(mention.ids) for mention in match.slots.values()):
            continue
        for versions in orders_of(match, situation, scan.line_of(match)):
            if _is_out_of_place(versions[0], situation):
                continue
            # A hint counts for more beside another order, as a place does in the sentence that has the action.
            near = [abs(other.start - match.start) for _, other in standing if _supports(scan, other, match, situation)]
            last = -min(near) if near and match.row.kind == "hint" else match.start
            rank = (thought, _STRENGTH[match.row.kind], bool(near), last)
            groups[situation.group_of(versions[0].word)].append(Candidate(versions, rank, match))
    inside = {at for match in chosen if match.row.kind == "order" for at in range(match.start, match.end)}
    beside = [scan.words[at] for at in scan.unread(said) - inside]
    unread, unread_in = Counter(word.clause for word in beside), Counter(word.sentence for word in beside)
    enough = {}
    for name, candidates in groups.items():
        firsts = [scan.words[one.match.start] for one in candidates if one.match]
        is_plain = any(unread_in[word.sentence] <= _MOST_BESIDE_A_HINT or not unread[word.clause] for word in firsts)
        is_hinted = is_plain or any(one.rank[2] for one in candidates)
        if any(one.rank[1] > 1 for one in candidates) or (is_hinted and name in _groups_asked_for(situation)):
            singles = (one for one in situation.exact if not situation.grammar.specs[one.word].repeatable)
            given = {one.word for one in singles if situation.group_of(one.word) == name}
            # What is written with its keyword stands, whatever the chat around it says.
            enough[name] = [one for one in candidates if one.word not in given and not _is_given(one, situation)]
    return {name: candidates for name, candidates in enough.items() if candidates}


def _is_out_of_place(given: Order, situation: Situation) -> bool:
    """A bare word that is not offered, such as AGREE before any report, must not sink the rest of its group."""
    is_offered = any(one.word == given.word for option in situation.options for one in option)
    return not (given.values or is_offered) and bool(situation.check([given]))


def _is_given(candidate: Candidate, situation: Situation) -> bool:
    return any(str(one) == str(version) for one in situation.exact for version in candidate.versions)


def _supports(scan: Scan, other: Match, match: Match, situation: Situation) -> bool:
    is_near = abs(scan.words[other.start].sentence - scan.words[match.start].sentence) <= 1
    return is_near and other.row.words != match.row.words and _group(other, situation) == _group(match, situation)


def _not_taken_back(chosen: Sequence[Match], situation: Situation) -> Iterator[tuple[int, Match]]:
    """The orders, each with how many second thoughts came before it. One of a list is dropped for the next."""
    orders = [match for match in chosen if match.row.kind in _STRENGTH or match.marker == "instead"]
    thought = 0
    for at, match in enumerate(orders):
        thought += match.marker == "instead"
        later = orders[at + 1 : at + 5]
        replacement = next((one for one in later if not one.marker), None) if later and later[0].marker else None
        if match.marker:
            continue
        is_listed = situation.grammar.specs[match.row.words[0]].repeatable
        if not (is_listed and replacement and _group(replacement, situation) == _group(match, situation)):
            yield thought, match


def _read_group(
    candidates: Sequence[Candidate], situation: Situation
) -> tuple[list[Reading], tuple[Reading, Refusal] | None, list[Match]]:
    """Its legal readings, the first that was refused, and the matches behind them."""
    name = situation.group_of(candidates[0].word)
    used = [one.match for one in candidates if one.match]
    exact = [
        Candidate((one,), (MOST_ORDERS, 0, 0, 0)) for one in situation.exact if situation.group_of(one.word) == name
    ]
    # An answer to a reading changes the part that it names.
    shared = set.intersection(*(set(reading) for reading in situation.earlier)) if situation.earlier else set()
    said = {one.word for one in (*candidates, *exact)}
    kept = [
        Candidate((one,), (-1, 0, 0, 0))
        for reading in situation.earlier[:1]
        for one in reading
        if one in shared and situation.group_of(one.word) == name and one.word not in said
    ]
    refused = None
    every = [*kept, *sorted([*exact, *candidates], key=lambda one: situation.text.find(one.versions[0].line))]
    # If not all of it can stand, the hints go first, and then each bare word such as TIE.
    bare = [one for one in candidates if not one.versions[0].values][:MOST_READINGS]
    fewer = [
        [one for one in every if one.rank[1] != 1],
        *([one for one in every if one is not out] for out in bare[::-1]),
    ]
    for parts in [every, *(parts for parts in fewer if len(parts) < len(every))]:
        for readings in attempts(parts, situation) if any(one.match for one in parts) else ():
            outcomes = [(reading, situation.check(reading)) for reading in readings]
            if legal := [reading for reading, refusal in outcomes if not refusal]:
                return legal[:MOST_READINGS], None, used
            refused = refused or next(((reading, refusal) for reading, refusal in outcomes if refusal), None)
    return [], refused, used
