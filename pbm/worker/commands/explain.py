"""`pbm explain`: what the worker would make of a mail. It changes nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pbm.club.text_files import read_bytes
from pbm.engine.notes import note
from pbm.engine.protocol import View
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.runtime.open_club import Club, open_readonly
from pbm.worker.runtime.renderer import Renderer


def explanations(home: Path, files: Sequence[Path]) -> Iterator[View]:
    with open_readonly(home) as club:
        for file in files:
            raw = read_bytes(file, str(file))
            yield {"file": str(file), **_explain(club, InboundMail(club, raw))}


def _explain(club: Club, mail: InboundMail) -> View:
    verdict, parsed = mail.verdict, mail.parsed
    found: View = {"kind": verdict.kind, "rule": verdict.rule, "player": None, "text": parsed.text}
    if verdict.kind != "game" or not mail.extractions:
        return {**found, "orders": [], "problems": []}
    extracted = mail.extractions[0]
    referee = Referee(club, extracted.seat.campaign)
    wording = Renderer(None, referee.game, club.settings.language).wording(referee.game.names(referee.state))
    doubts = [] if not extracted.parsed_orders.orders else mail.doubts(extracted)
    problems = [
        note("line_problem", line=problem.line, why=problem.why) for problem in extracted.parsed_orders.problems
    ]
    return {
        **found,
        "player": extracted.seat.player,
        "text": extracted.text,
        "orders": [] if extracted.in_quote else [str(one) for one in extracted.parsed_orders.orders],
        "problems": [wording.say(what) for what in (*filter(None, [mail.refusal]), *problems, *doubts)],
    }
