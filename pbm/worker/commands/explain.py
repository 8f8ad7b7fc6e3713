"""`pbm explain`: what the worker would make of a mail. It changes nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pbm.club.text_files import read_bytes
from pbm.engine.notes import note
from pbm.engine.protocol import View
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound.inbound_mail import Correspondence
from pbm.worker.runtime.open_club import Club, looking_at
from pbm.worker.runtime.renderer import Voice


def explanations(home: Path, files: Sequence[Path]) -> Iterator[View]:
    with looking_at(home) as club:
        for file in files:
            raw = read_bytes(file, str(file))
            yield {"file": str(file), **_explain(club, Correspondence(club, raw))}


def _explain(club: Club, mail: Correspondence) -> View:
    verdict, letter = mail.verdict, mail.letter
    found: View = {"kind": verdict.kind, "rule": verdict.rule, "player": None, "text": letter.text}
    if verdict.kind != "game" or not mail.writings:
        return {**found, "orders": [], "problems": []}
    writing = mail.writings[0]
    referee = Referee(club, writing.seat.campaign)
    wording = Voice(None, referee.game, club.settings.language).wording(referee.game.names(referee.state))
    doubts = [] if not writing.reading.orders else mail.doubts(writing)
    problems = [note("line_problem", line=problem.line, why=problem.why) for problem in writing.reading.problems]
    return {
        **found,
        "player": writing.seat.player,
        "text": writing.text,
        "orders": [] if writing.in_quote else [str(one) for one in writing.reading.orders],
        "problems": [wording.say(what) for what in (*filter(None, [mail.refusal]), *problems, *doubts)],
    }
