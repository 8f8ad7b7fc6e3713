"""The rosters in a campaign's folder. The GM put them there, so they need no approval."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from pathlib import PurePosixPath

from pbm import shipped
from pbm.engine.notes import Fault, Note, note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.parsing.line_parser import Grammar
from pbm.engine.parsing.order_text import parse_line
from pbm.engine.parsing.problems import ParseProblem
from pbm.engine.parsing.vocabulary import Vocabulary, WordFile
from pbm.engine.protocol import PlayerId, Refusal
from pbm.engine.setup import Upload
from pbm.engine.text import folded_words
from pbm.games.mordheim.campaign.enrolment import DETAIL_SPECS, CheckedRoster, parse_sent_roster, personae_taken
from pbm.games.mordheim.campaign.info import type_names
from pbm.games.mordheim.campaign.state import Campaign
from pbm.games.mordheim.roster_io import roster_files
from pbm.games.mordheim.roster_io.proposal import ParsedRoster
from pbm.games.mordheim.roster_io.roster_lines import ROSTER_SPECS
from pbm.games.mordheim.tables.figures import read_toml
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.lengths import limits_met_in

ROSTERS = "rosters"
WORDS = shipped.MAILBOX_RULES / "mordheim"
_HEADINGS = (*DETAIL_SPECS, OrderSpec("GOLD", ["number"]), OrderSpec("SHARDS", ["number"]))
Enrol = Callable[[PlayerId, ParsedRoster], CheckedRoster]


def enrol_all(state: Campaign, files: Mapping[str, Upload], enrol: Enrol) -> list[Fault]:
    """`enrol` gives a player a roster by the game's own rules. A new warband must be legal; an old one is as it is."""
    players = {folded_words(player): player for player in state.players}
    faults: list[Fault] = []
    for name, upload in files.items():
        path = PurePosixPath(name)
        if path.parent.name != ROSTERS or ".example" in path.suffixes:
            continue
        player = players.get(folded_words(path.stem)) or players.get(folded_words(path.name.partition(".")[0]))
        if not player or state.players[player].roster:
            faults.append(Fault(file=name, what=note("roster_file_twice" if player else "roster_file_unclaimed")))
            continue
        try:
            faults += [Fault(file=name, row=row, what=what) for row, what in _read(state, player, upload, enrol)]
        except Refusal as refusal:
            faults.append(Fault(file=name, what=refusal.why))
    return faults


def warnings(state: Campaign) -> list[Note]:
    return [what for band in state.players.values() if band.roster for what in limits_met_in(band.roster)]


def _read(state: Campaign, player: PlayerId, upload: Upload, enrol: Enrol) -> list[tuple[int, Note]]:
    band, grammar = state.players[player], _grammar(state.rulebook)
    converted, _ = roster_files.read_file(state.rulebook, upload)
    if not converted and not upload.text:
        raise Refusal(note("sheet_has_no_header"))
    numbered = [(0, line) for line in converted] or list(_unwrapped(upload.text, grammar))
    rows: dict[str, int] = {}
    orders: list[Order] = []
    faults = []
    for row, line in numbered:
        found = parse_line(line, grammar)
        if isinstance(found, ParseProblem) or not found:
            why = found.why if isinstance(found, ParseProblem) and found.words else note("not_a_roster_line")
            faults.append((row, note("line_problem", line=line, why=why)))
        else:
            orders += found
            rows[line] = row
    headings = {one.word: one.values[0] for one in orders if one.word in {spec.word for spec in _HEADINGS}}
    lines = [one for one in orders if one.word not in headings]
    if faults and not lines:
        return faults[:1]
    parsed = parse_sent_roster(state.rulebook, band.type or headings.get("TYPE", ""), lines)
    parsed.gold = int(headings["GOLD"]) if "GOLD" in headings else parsed.gold
    parsed.shards = band.shards or (int(headings["SHARDS"]) if "SHARDS" in headings else parsed.shards)
    faults += [(rows[one.line], note("line_problem", line=one.line, why=why)) for one, why in parsed.unread]
    band.name = band.name or headings.get("WARBAND", "")
    sent = enrol(player, parsed)
    barring = personae_taken(state, player, sent.roster) if sent.adopted else sent.faults
    return faults or [(0, fault) for fault in barring]


def _unwrapped(text: str, grammar: Grammar) -> Iterator[tuple[int, str]]:
    """A line that is no order goes on from the one before, if it is indented or that one ends in a comma."""
    row, whole = 0, ""
    for number, line in enumerate(text.splitlines(), 1):
        if not folded_words(line) or line.lstrip().startswith("#"):
            continue
        found = parse_line(line.strip(), grammar)
        if whole and (line[0].isspace() or whole.endswith((",", ";", ":"))) and not (isinstance(found, list) and found):
            whole += f" {line.strip()}"
            continue
        if whole:
            yield row, whole
        row, whole = number, line.strip()
    if whole:
        yield row, whole


@lru_cache(maxsize=8)
def _grammar(rulebook: Rulebook) -> Grammar:
    """A file is read with the same words as a mail, but holds no chat."""
    files: dict[str, list[WordFile]] = {}
    for folder in (WORDS, shipped.MAILBOX_RULES):
        for path in sorted(folder.glob("words.*.toml")):
            files.setdefault(path.suffixes[0][1:], []).append(WordFile.model_validate(read_toml(path)))
    vocabulary = Vocabulary(files, type_names(rulebook))
    return Grammar.of([*ROSTER_SPECS, *_HEADINGS], vocabulary, speaker="", refine=lambda given: given)
