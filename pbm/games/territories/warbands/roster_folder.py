"""The rosters in a campaign's folder. The GM put them there, so they need no approval."""

from collections.abc import Mapping
from functools import cache
from pathlib import PurePosixPath

from pbm import shipped
from pbm.engine.line_parser import Grammar
from pbm.engine.notes import Fault, Note, note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import PlayerId, Refusal
from pbm.engine.reading import read_line
from pbm.engine.setup import Upload
from pbm.engine.text import phrase
from pbm.engine.vocabulary import Vocabulary, WordFile
from pbm.games.mordheim.figures import read_toml
from pbm.games.mordheim.roster_files import lines_from
from pbm.games.mordheim.roster_lines import ROSTER_SPECS
from pbm.games.territories.state import State
from pbm.games.territories.warbands import enrolment

ROSTERS = "rosters"
COMMON_WORDS = (shipped.MAILBOX_RULES / "mordheim",)
_ABOUT_THE_WARBAND = (*enrolment.DETAIL_SPECS, OrderSpec("GOLD", ["number"]), OrderSpec("SHARDS", ["number"]))


def enrol_all(state: State, files: Mapping[str, Upload]) -> list[Fault]:
    faults = []
    for name, upload in files.items():
        path = PurePosixPath(name)
        if path.parts[0] != ROSTERS or ".example" in path.suffixes:
            continue
        stems = (phrase(path.stem), phrase(path.name.split(".")[0]))
        owners = [player for stem in stems for player in state.bands if phrase(player) == stem]
        try:
            if not owners or state.bands[owners[0]].roster:
                raise Refusal(note("roster_file_twice" if owners else "roster_file_unclaimed"))
            found = _enrol(state, owners[0], upload)
        except Refusal as refusal:
            found = [(0, refusal.why)]
        faults += [Fault(file=name, row=row, what=what) for row, what in found]
    return faults


def _enrol(state: State, player: PlayerId, upload: Upload) -> list[tuple[int, Note]]:
    band, lines = state.bands[player], _numbered_lines(state, upload)
    read = [(row, line, read_line(line, _grammar())) for row, line in lines]
    if unread := [(row, line) for row, line, found in read if not (found and isinstance(found, list))]:
        return [(row, note("line_problem", line=line, why=note("not_a_roster_line"))) for row, line in unread]
    orders: list[Order] = [one for _, _, found in read if isinstance(found, list) for one in found]
    about = {one.word: one.values[0] for one in orders if any(one.word == spec.word for spec in _ABOUT_THE_WARBAND)}
    members = [one for one in orders if one.word not in about]
    draft = enrolment.read_draft(state, band.type or about.get("TYPE", ""), members)
    draft.gold = int(about["GOLD"]) if "GOLD" in about else draft.gold
    draft.shards = band.shards or int(about.get("SHARDS", 0)) or draft.shards
    if draft.unread:
        row_of = {line: row for row, line in lines}
        return [(row_of[one.line], note("line_problem", line=one.line, why=why)) for one, why in draft.unread]
    application = enrolment.appraise(state, player, draft)
    band.name = band.name or about.get("WARBAND", "")
    enrolment.adopt(state, band, application)
    return [(0, fault) for fault in application.faults if not application.seasoned or fault.kind == "persona_taken"]


def _numbered_lines(state: State, upload: Upload) -> list[tuple[int, str]]:
    if converted := lines_from(state.book, upload):
        return [(0, line) for line in converted]
    if not upload.text:
        raise Refusal(note("sheet_has_no_header"))
    lines: list[tuple[int, str]] = []
    for row, line in enumerate(upload.text.splitlines(), 1):
        text = line.strip()
        if text.startswith("#") or not phrase(text):
            continue
        found = read_line(text, _grammar())
        runs_on = lines and (line[0].isspace() or lines[-1][1][-1] in ",;:")
        if runs_on and not (found and isinstance(found, list)):
            lines[-1] = (lines[-1][0], f"{lines[-1][1]} {text}")
        else:
            lines.append((row, text))
    return lines


@cache
def _grammar() -> Grammar:
    languages = [path.name.split(".")[1] for path in sorted(COMMON_WORDS[-1].glob("words.*.toml"))]
    folders = (*COMMON_WORDS, shipped.MAILBOX_RULES)
    files = {
        language: [WordFile.model_validate(read_toml(folder / f"words.{language}.toml")) for folder in folders]
        for language in languages
    }
    # A file holds no chat, so any text after an order word is meant.
    return Grammar.of([*ROSTER_SPECS, *_ABOUT_THE_WARBAND], Vocabulary(files), "", lambda given: given)
