"""From a mail's arrival to its answer, under `pbm run`."""

import os
import subprocess
import time
from collections.abc import Callable
from datetime import timedelta

from benchmarks.clubs import BotClub, legal_moves
from benchmarks.history import answer_one
from benchmarks.measuring import PBM, Bench, Row, Took, expect, in_turns, stopwatch

_MOST_SECONDS = 5
_QUIET_SECONDS = 60


def measure(bench: Bench) -> list[Row]:
    club = BotClub(bench.folder / "club", bench.server, 1, 12)
    club.play_until(2)
    [floor] = in_turns(5, lambda: answer_one(club, as_process=True))
    with club.referees() as [referee]:
        seats = [seat for seat in referee.seats if legal_moves(referee, seat)][: bench.scaled(10, least=2)]
        letters = [club.letter(seat, club.chance.choice(legal_moves(referee, seat))) for seat in seats]

    def answer(letter: bytes) -> Took:
        # People do not write in step with the worker.
        time.sleep(club.chance.uniform(0, 3))
        sent, accepted = _sent(club), _accepted(club)
        club.post([letter])
        with stopwatch() as took:
            _wait_until(lambda: _sent(club) > sent, "an answer")
        _wait_until(lambda: _accepted(club) == accepted + 1, "a receipt")
        return took

    # Each mail arrives an hour after the last.
    now = club.now + timedelta(hours=len(letters))
    environment = {**os.environ, "PBM_HOME": str(club.home), "PBM_NOW": now.isoformat()}
    logins = club.server.logins()
    with subprocess.Popen([*PBM, "run"], env=environment, stdout=subprocess.DEVNULL) as worker:
        try:
            _wait_until(lambda: club.server.logins() >= logins + 2, "the worker's start")
            time.sleep(_MOST_SECONDS)
            times = sorted(map(answer, letters), key=lambda took: took.wall)
            time.sleep(_MOST_SECONDS)
            logins, quiet = club.server.logins(), bench.scaled(_QUIET_SECONDS)
            time.sleep(quiet)
            logins = club.server.logins() - logins
        finally:
            worker.terminate()
    also = [
        (f"the slowest of {len(times)}: {times[-1].wall:.2f} s, of {_MOST_SECONDS}", times[-1].wall <= _MOST_SECONDS),
        (f"logins in {quiet} quiet seconds: {logins}", logins <= 1),
    ]
    work = "From a mail's arrival to its answer, under `pbm run`"
    return [Row(work, times[len(times) // 2], "`pbm tick` started as it arrives", floor, also=also)]


def _sent(club: BotClub) -> int:
    return len(list(club.home.glob("mail/sent/new/*")))


def _accepted(club: BotClub) -> int:
    return club.count("outgoing WHERE status = 'sent' AND subject LIKE '%subject_accepted%'")


def _wait_until(holds: Callable[[], bool], what: str) -> None:
    end = time.monotonic() + 180
    while not holds():
        expect(time.monotonic() < end, what)
        time.sleep(0.02)
