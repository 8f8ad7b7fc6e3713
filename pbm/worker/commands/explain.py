"""`pbm explain`: what the worker would make of a mail if it came now. It changes nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pbm.club.text_files import read_bytes
from pbm.engine.notes import note
from pbm.engine.protocol import View
from pbm.worker.campaign.receipt import Receipt
from pbm.worker.campaign.referee import Referee
from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.inbound.order_rules import OrderMail, fired_rules
from pbm.worker.runtime.open_club import Club, open_readonly
from pbm.worker.runtime.renderer import Renderer


def explanations(home: Path, files: Sequence[Path]) -> Iterator[View]:
    with open_readonly(home) as club:
        for file in files:
            raw = read_bytes(file, str(file))
            yield {"file": str(file), **_explain(club, InboundMail(club, raw))}


def _explain(club: Club, inbound: InboundMail) -> View:
    verdict = inbound.verdict
    found: View = {"kind": verdict.kind, "rule": verdict.rule, "player": None, "text": inbound.parsed.text}
    if verdict.kind != "game" or not inbound.extractions:
        return {**found, "orders": [], "proposed": [], "problems": [], "order_rules": []}
    extracted = inbound.extractions[0]
    referee = Referee(club, extracted.seat.campaign)
    mail = OrderMail(referee, inbound, extracted, club.now)
    parsed_orders = mail.sentences.orders
    fired = [(group, *one) for group in mail.other_groups(Receipt()) for one in fired_rules(mail, group).items()]
    problems = [
        inbound.refusal,
        *(note("line_problem", line=problem.line, why=problem.why) for problem in parsed_orders.problems),
        *(note("reading_refused", orders=list(one), why=refusal.why) for one, refusal in mail.sentences.refused),
        mail.sender_doubt if parsed_orders.orders else None,
        *(why for _, _, why in fired),
    ]
    wording = Renderer(None, referee.game, club.settings.language).wording(referee.game.names(referee.state))
    return {
        **found,
        "player": extracted.seat.player,
        "text": extracted.text,
        "orders": [] if mail.is_only_in_quote else [str(one) for one in parsed_orders.orders],
        "proposed": [[str(one) for one in reading] for reading in mail.sentences.readings],
        "problems": list(dict.fromkeys(wording.say(what) for what in problems if what)),
        "order_rules": [
            {"rule": rule.name, "outcome": rule.outcome, "orders": [str(one) for one in group.orders]}
            for group, rule, _ in fired
        ],
    }
