"""1,000 order mails from Dovecot: stored, applied, and their receipts queued."""

import gc
import json
import sqlite3
from contextlib import closing
from datetime import datetime
from email import message_from_bytes, policy
from itertools import count
from pathlib import Path

from benchmarks.clubs import GAME, BotClub, legal_moves
from benchmarks.measuring import Bench, Row, Took, afresh, expect, in_turns, stopwatch
from pbm.engine.registry import load_game
from pbm.worker.runtime.open_club import open_locked
from pbm.worker.runtime.outbox import RECEIPT
from pbm.worker.tick.run import catch_up
from tests.support.servers import ImapServer

_PLAYERS = 10
_MAILS_EACH = 10
_HEADERS = ("From", "To", "Subject", "Date", "Message-ID")
_FETCHED_AT_ONCE = 200


def measure(bench: Bench) -> list[Row]:
    club = BotClub(bench.folder / "club", bench.server, bench.scaled(10), _PLAYERS)
    club.play_until(2)
    mails, before = post_moves(club), club.count("incoming")
    numbers = count()

    def floor() -> Took:
        return afresh(_bare, club.server, before + 1, mails, bench.folder / f"floor{next(numbers)}.sqlite")

    def work() -> Took:
        run = club.copied_to(bench.folder / "run")
        took = afresh(read_mail, run.home, run.now)
        receipts = run.sql("SELECT subject FROM outgoing WHERE template = ? AND status = 'queued'", RECEIPT)
        expect([json.loads(row[0])["kind"] for row in receipts] == ["subject_accepted"] * mails, "receipts")
        expect(run.count("incoming WHERE status = 'done'") == before + mails, "stored mail")
        expect(run.count("journal WHERE kind = 'orders' AND turn = 2") == mails, "journal")
        with run.referees() as referees:
            expect(not any(referee.waits[0].owed_by for referee in referees), "moves in the state")
        return took

    bare, took = in_turns(bench.scaled(9), floor, work)
    return [
        Row(f"{mails:,} order mails: stored, applied, receipts queued", took, "Fetch, parse and commit each", bare, 3)
    ]


def post_moves(club: BotClub) -> int:
    """Each player changes their move again and again. Every other mail quotes the turn's results in full."""
    letters = []
    with club.referees() as referees:
        for referee in referees:
            for seat in referee.seats:
                if moves := legal_moves(referee, seat):
                    letters += [club.letter(seat, moves[n % len(moves)], n % 2 == 0) for n in range(_MAILS_EACH)]
    club.chance.shuffle(letters)
    club.post(letters)
    return len(letters)


def read_mail(home: Path, now: datetime) -> Took:
    # Like the floor's, its clock starts after the imports. The collector is set as `pbm` sets it.
    load_game(GAME)
    gc.set_threshold(200_000)
    import pbm.worker.tick.advance  # noqa: F401

    with stopwatch() as took, open_locked(home, now) as club:
        expect(catch_up(club) and not club.faults, str(club.faults))
    return took


def _bare(server: ImapServer, first_uid: int, mails: int, path: Path) -> Took:
    with stopwatch() as took, server.client() as client, closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA journal_mode = wal; PRAGMA synchronous = full; CREATE TABLE mail (head, raw)")
        client.select_folder("INBOX", readonly=True)
        uids = client.search(["UID", f"{first_uid}:*"])
        for at in range(0, len(uids), _FETCHED_AT_ONCE):
            for fetched in client.fetch(uids[at : at + _FETCHED_AT_ONCE], ["BODY.PEEK[]"]).values():
                mail = message_from_bytes(raw := fetched[b"BODY[]"], policy=policy.default)
                head = "\n".join(str(mail[name]) for name in _HEADERS)
                expect(bool(mail.get_body(("plain",)).get_content()), "a body")
                with database:
                    database.execute("INSERT INTO mail VALUES (?, ?)", (head, raw))
        expect(database.execute("SELECT count(*) FROM mail").fetchone() == (mails,), "the floor's mail")
    return took
