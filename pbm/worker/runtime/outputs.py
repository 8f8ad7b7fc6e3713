"""The copies of mailed files in outputs/. A folder that cannot be written is one incident, and holds up no mail."""

import tempfile
from pathlib import Path

from pbm.engine.notes import Note
from pbm.store.models import Document, Incident
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import OUTPUTS, Club


class _MissedCopies(Note):
    first_document: int


def keep_copy(club: Club, document: Document, content: bytes) -> None:
    folder = _folder(club, document)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder / f".{document.file_name}"
        partial.write_bytes(content)
        partial.replace(folder / document.file_name)
    except OSError as error:
        _report(club, min(document.id, _first_missed() or document.id), error)


def first_to_save_again(club: Club) -> int | None:
    """The first document whose copy was missed, once its folder can be written again."""
    if first := _first_missed():
        try:
            try_writing(_folder(club, Document.get_by_id(first)))
        except OSError as error:
            _report(club, first, error)
            return None
    return first


def try_writing(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
        trial.write(b"pbm")


def _folder(club: Club, document: Document) -> Path:
    return club.home / OUTPUTS / document.campaign.name / f"turn-{document.turn:02}"


def _first_missed() -> int | None:
    rows = Incident.where("key = ?", incidents.OUTPUTS)
    return next((_MissedCopies.model_validate(row.what).first_document for row in rows), None)


def failed_in_this_tick(club: Club) -> bool:
    return any(isinstance(fault, _MissedCopies) for fault in club.faults)


def _report(club: Club, first: int, error: OSError) -> None:
    club.faults[:] = [fault for fault in club.faults if not isinstance(fault, _MissedCopies)]
    values = {"folder": str(club.home / OUTPUTS), "why": incidents.why_refused(error)}
    incidents.report(
        club, incidents.OUTPUTS, _MissedCopies(kind="trouble_outputs", values=values, first_document=first)
    )
