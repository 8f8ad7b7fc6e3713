"""The files of a campaign's folder that are no tables: rosters and the mission."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from pydantic import ValidationError

from pbm import shipped
from pbm.engine.line_parser import Grammar
from pbm.engine.notes import Fault, Note, note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import PlayerId, Refusal
from pbm.engine.reading import Problem, read_line
from pbm.engine.setup import Setup, Upload
from pbm.engine.text import phrase
from pbm.engine.vocabulary import Vocabulary, WordFile
from pbm.games.ludus import approvals
from pbm.games.ludus.figures import SECTIONS
from pbm.games.ludus.state import Mission, State
from pbm.games.mordheim import roster_files
from pbm.games.mordheim.amendments import wrong_keys
from pbm.games.mordheim.book import TABLES_FILE
from pbm.games.mordheim.figures import read_toml
from pbm.games.mordheim.roster_lines import ROSTER_SPECS

MISSION_FILE = "mission.toml"
ROSTERS = "rosters"
FILE_PATTERNS = (f"{ROSTERS}/*", MISSION_FILE, TABLES_FILE)
_HEADINGS = (
    OrderSpec("WARBAND", ["text"]),
    OrderSpec("TYPE", ["type"]),
    OrderSpec("GOLD", ["number"]),
    OrderSpec("SHARDS", ["number"]),
)


def mission_in(setup: Setup) -> Mission | None:
    file = setup.files.get(MISSION_FILE)
    return Mission.model_validate(tomllib.loads(file.text)) if file else None


def mission_faults(setup: Setup) -> list[Fault]:
    try:
        mission = mission_in(setup)
    except tomllib.TOMLDecodeError as error:
        return [Fault(file=MISSION_FILE, what=note("toml_unreadable", why=str(error)))]
    except ValidationError as error:
        wrong = wrong_keys(error)
    else:
        wrong = [f"points.{key}" for key in (mission.points if mission else ()) if key not in SECTIONS]
    return [Fault(file=MISSION_FILE, what=note("figure_wrong", key=key)) for key in wrong]


def enrol_from_files(state: State, setup: Setup) -> list[Fault]:
    """The GM wrote these files, so they need no approval. A new warband must be legal; an old one is as it is."""
    players = {phrase(player): player for player in state.bands}
    faults: list[Fault] = []
    for name, upload in setup.files.items():
        path = PurePosixPath(name)
        if path.parent.name != ROSTERS or ".example" in path.suffixes:
            continue
        player = players.get(phrase(path.stem)) or players.get(phrase(path.name.partition(".")[0]))
        if not player or state.bands[player].roster:
            faults.append(Fault(file=name, what=note("roster_file_twice" if player else "roster_file_unclaimed")))
            continue
        try:
            faults += [Fault(file=name, row=row, what=what) for row, what in _enrol(state, player, upload)]
        except Refusal as refusal:
            faults.append(Fault(file=name, what=refusal.why))
    return faults


def _enrol(state: State, player: PlayerId, upload: Upload) -> list[tuple[int, Note]]:
    band = state.bands[player]
    converted = roster_files.lines_from(state.book, upload)
    if not converted and not upload.text:
        raise Refusal(note("sheet_has_no_header"))
    numbered = [(0, line) for line in converted] or list(_unwrapped(upload.text))
    rows: dict[str, int] = {}
    orders: list[Order] = []
    faults = []
    for row, line in numbered:
        found = read_line(line, _grammar())
        if isinstance(found, Problem) or not found:
            why = found.why if isinstance(found, Problem) and found.words else note("not_a_roster_line")
            faults.append((row, note("line_problem", line=line, why=why)))
        else:
            orders += found
            rows[line] = row
    headings = {one.word: one.values[0] for one in orders if one.word in {spec.word for spec in _HEADINGS}}
    lines = [one for one in orders if one.word not in headings]
    if faults and not lines:
        return faults[:1]
    draft = approvals.draft_from(state, band.type or headings.get("TYPE", ""), lines)
    draft.gold = None if band.adopted else int(headings["GOLD"]) if "GOLD" in headings else draft.gold
    draft.shards = band.shards or (int(headings["SHARDS"]) if "SHARDS" in headings else draft.shards)
    faults += [(rows[one.line], note("line_problem", line=one.line, why=why)) for one, why in draft.unread]
    proposal = approvals.propose(state, player, draft)
    if not faults:
        faults = [(0, fault) for fault in proposal.faults if not proposal.adopted or fault.kind == "persona_taken"]
    band.name = band.name or headings.get("WARBAND", "")
    approvals.enrol(state, band, proposal)
    return faults


def _unwrapped(text: str) -> Iterator[tuple[int, str]]:
    """A line that is no order goes on from the one before, if it is indented or that one ends in a comma."""
    row, whole = 0, ""
    for number, line in enumerate(text.splitlines(), 1):
        if not phrase(line) or line.lstrip().startswith("#"):
            continue
        found = read_line(line.strip(), _grammar())
        if whole and (line[0].isspace() or whole.endswith((",", ";", ":"))) and not (isinstance(found, list) and found):
            whole += f" {line.strip()}"
            continue
        if whole:
            yield row, whole
        row, whole = number, line.strip()
    if whole:
        yield row, whole


@cache
def _grammar() -> Grammar:
    """A file is read with the same words as a mail, but holds no chat."""
    files: dict[str, list[WordFile]] = {}
    for folder in (shipped.MAILBOX_RULES / "ludus", shipped.MAILBOX_RULES / "mordheim", shipped.MAILBOX_RULES):
        for path in sorted(folder.glob("words.*.toml")):
            files.setdefault(path.suffixes[0][1:], []).append(WordFile.model_validate(read_toml(path)))
    return Grammar.of([*ROSTER_SPECS, *_HEADINGS], Vocabulary(files), speaker="", refine=lambda given: given)
