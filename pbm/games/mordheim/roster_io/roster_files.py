"""An attached file, turned into the order lines that it stands for."""

import re
from pathlib import PurePath

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Refusal
from pbm.engine.setup import Upload
from pbm.games.mordheim.roster_io.spreadsheets import read_sheet
from pbm.games.mordheim.roster_io.toolheim import is_toolheim, read_toolheim
from pbm.games.mordheim.tables.rulebook import Rulebook

_YAML = (".yml", ".yaml", ".mordheim")
_OTHER_ROSTER_FORMATS = (".ods", ".xls", ".numbers", ".ros", ".rosz")
_PICTURES = (".jpg", ".jpeg", ".png", ".heic")
_ROSTER_NAME = re.compile(r"roster|warband|mordheim|band[ay]|scheda|rozpisk|dru[zż]yn", re.IGNORECASE)
# A reply may carry back the documents that pbm sent.
_OWN_DOCUMENT = re.compile(r"(roster-.*|battle-.*|(map|log)(-.*)?|guide|gazette|report|chronicle)\.(pdf|png)")
_FEWEST_UNITS = 2


def read_file(rulebook: Rulebook, upload: Upload) -> tuple[list[str], list[Note]]:
    """Its lines, and what was left out. No lines for a file that holds no roster; a Refusal for a broken one."""
    return read_toolheim(rulebook, upload.text) if is_toolheim(upload.text) else read_sheet(rulebook, upload)


def lines_from(rulebook: Rulebook, upload: Upload) -> list[str | Note]:
    """Refuses a file with no lines only if it seems meant as a roster, for it may be the club's other business."""
    lines, left_out = read_file(rulebook, upload)
    if lines:
        return [*lines, *([note("file_partly_read", file=upload.name, left_out=left_out)] if left_out else [])]
    suffix = PurePath(upload.name).suffix.lower()
    if _OWN_DOCUMENT.fullmatch(upload.name):
        return []
    if suffix in _YAML:
        why = note("yaml_has_nobody")
    else:
        why = note("sheet_has_no_header" if upload.grids else "file_format_unread")
    if suffix in (*_YAML, *_OTHER_ROSTER_FORMATS) or _ROSTER_NAME.search(upload.name) or _names_units(rulebook, upload):
        raise Refusal(why, kind="unreadable")
    return [] if suffix in _PICTURES else [note("attachment_left_out", file=upload.name, why=why)]


def _names_units(rulebook: Rulebook, upload: Upload) -> bool:
    cells = {cell for grid in upload.grids for _, row in grid[:100] for cell in row if cell}
    return any(
        sum(bool(rulebook.unit_index(key).find(cell, partly=True)) for cell in cells) >= _FEWEST_UNITS
        for key in rulebook.units
    )
