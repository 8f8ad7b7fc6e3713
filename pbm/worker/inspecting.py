"""`pbm status` and `pbm explain`. Neither changes anything."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path

from pbm.club.text_files import read_bytes
from pbm.engine.notes import Note, note
from pbm.engine.protocol import View
from pbm.engine.simulation import public_status
from pbm.store.models import Campaign, Outgoing, Seat, Trouble
from pbm.worker import deadlines
from pbm.worker.club import Club, looking_at
from pbm.worker.decisions import decisions
from pbm.worker.referee import Referee, campaign_named
from pbm.worker.senders import Correspondence
from pbm.worker.speech import Voice
from pbm.worker.tick import latest_pass

_LONG_SILENCE = timedelta(hours=1)


def statuses(home: Path, name: str | None) -> list[tuple[View, str]]:
    """Each campaign's status, as JSON and as text."""
    with looking_at(home) as club:
        campaigns = [campaign_named(name)] if name else list(Campaign.select().order_by(Campaign.name))
        return [_status(club, campaign) for campaign in campaigns]


def _status(club: Club, campaign: Campaign) -> tuple[View, str]:
    referee = Referee(club, campaign)
    voice = Voice(None, referee.game, club.settings.language, club.settings.timezone)
    timed = deadlines.open_deadlines(referee)
    names = referee.game.names(referee.state)
    troubles = Trouble.select().where(Trouble.campaign.is_null() | (Trouble.campaign == campaign))
    status = {
        "campaign": campaign.name,
        **public_status(referee.game, referee.state),
        "deadline": timed[0][0].due.strftime("%Y-%m-%dT%H:%M:%SZ") if timed and not campaign.paused_at else None,
        "paused": bool(campaign.paused_at),
        "unsent": Outgoing.select().join(Seat).where(Seat.campaign == campaign, Outgoing.status == "queued").count(),
        "troubles": [voice.wording(names).say(trouble.what) for trouble in troubles],
    }
    context = {
        "status": status,
        "names": names,
        "worker": None if referee.finished else _worker_missed(club),
        "awaited": [{"what": wait.what, "due": row.due, "players": wait.owed_by} for row, wait in timed],
        "decisions": list(decisions(referee).values()),
        "paused": status["paused"],
        "position": referee.game.view(referee.state, None),
    }
    return status, voice.page("mail/status.txt", context)


def _worker_missed(club: Club) -> Note | None:
    if (latest := latest_pass()) is None:
        return note("worker_never_ran")
    return note("worker_last_ran", when=latest) if club.now - latest > _LONG_SILENCE else None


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
