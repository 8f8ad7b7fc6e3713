"""The tick that ends a turn of twelve players, with all its mail and PDFs, as a whole process."""

import json
import sys
from datetime import datetime
from email import message_from_bytes, policy
from pathlib import Path
from unittest.mock import patch

from benchmarks.clubs import BotClub
from benchmarks.measuring import Bench, Row, Took, afresh, expect, in_turns, peak_megabytes, process
from pbm import shipped
from pbm.worker.tick.run import tick

_TURN = 2
_MOST_MEGABYTES = 450
_FLOOR = """
import json, sys
from weasyprint import HTML

for page in json.load(open(sys.argv[1])):
    assert HTML(string=page, base_url=sys.argv[2]).write_pdf().startswith(b"%PDF")
"""


def measure(bench: Bench) -> list[Row]:
    players = bench.scaled(12, least=2)
    ready = about_to_close(bench, players)
    run = ready.copied_to(bench.folder / "run")
    documents, pages = afresh(_html_made, run.home, run.now)
    (bench.folder / "pages.json").write_text(json.dumps(list(dict.fromkeys(pages))))
    floor_command = [sys.executable, "-c", _FLOOR, str(bench.folder / "pages.json"), f"{shipped.TEMPLATES.as_uri()}/"]

    def work() -> Took:
        took = process(*ready.copied_to(run.home).tick_command)[0]
        _check(run, players, len(documents))
        return took

    # Single rounds differ by a tenth either way, which is more than the margin.
    floor, took = in_turns(bench.scaled(15), lambda: process(floor_command)[0], work)
    # In a run of its own, since watching a process costs CPU time that the floor would not pay.
    megabytes = peak_megabytes(*ready.copied_to(run.home).tick_command)
    also = [
        (f"{megabytes:.0f} MB in all, of {_MOST_MEGABYTES}", megabytes < _MOST_MEGABYTES),
        (f"each of {len(set(documents))} PDFs made once", len(set(documents)) == len(documents)),
    ]
    title = f"Closing a {players}-player turn, with its mail and PDFs"
    return [Row(title, took, "WeasyPrint alone", floor, 0.65, also)]


def about_to_close(bench: Bench, players: int) -> BotClub:
    """A copy of the club from just before the tick that ended the turn."""
    club = BotClub(bench.folder / "club", bench.server, 1, players)
    club.play_until(_TURN)
    while club.turn == _TURN:
        club.write_or_wait()
        ready = club.copied_to(bench.folder / "ready")
        club.tick()
    ready.attach_files()
    return ready


def _html_made(home: Path, now: datetime) -> tuple[list[str], list[str]]:
    """A tick's documents, and what WeasyPrint gets of them: the background that the maps share comes only once."""
    from pbm.render import pdf

    with (
        patch.object(pdf, "make_pdf", wraps=pdf.make_pdf) as made,
        patch.object(pdf, "_lay_out", wraps=pdf._lay_out) as given,
    ):
        expect(not tick(home, now), "a tick with no fault")
    return [call.args[0] for call in made.call_args_list], [call.args[0] for call in given.call_args_list]


def _check(club: BotClub, players: int, pages: int) -> None:
    mails = [message_from_bytes(path.read_bytes(), policy=policy.default) for path in club.home.glob("mail/sent/new/*")]
    pdfs = [{part.get_content() for part in mail.walk() if part.get_content_subtype() == "pdf"} for mail in mails]
    pictures = sum(any(part.get_content_maintype() == "image" for part in mail.walk()) for mail in mails)
    expect(club.turn == _TURN + 1 and not club.count("outgoing WHERE status IN ('queued', 'failed')"), "the mail")
    expect(sum(len(files) >= 2 for files in pdfs) > players and pictures >= players, "a map and a sheet for everybody")
    expect(len(set().union(*pdfs)) == pages and all(pdf.startswith(b"%PDF") for pdf in set().union(*pdfs)), "the PDFs")
