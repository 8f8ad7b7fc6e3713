"""A whole turn of 100 campaigns in one inbox, and of 10."""

from benchmarks.clubs import BotClub
from benchmarks.measuring import Bench, Row, Took, expect

_PLAYERS = 4
_SENT = "outgoing WHERE status = 'sent'"


def measure(bench: Bench) -> list[Row]:
    few = bench.scaled(10)
    # Or the smaller club, which goes first, would pay for compiling the templates.
    BotClub(bench.folder / "warm", bench.server, 1, _PLAYERS).play_until(2)
    small, large = (BotClub(bench.folder / str(n), bench.server, n, _PLAYERS) for n in (few, 10 * few))
    clubs = small, large
    opening = [club.count(_SENT) for club in clubs]
    small.ticking, large.ticking = Took(), Took()
    while behind := [club for club in clubs if club.turn < 2]:
        for club in behind:
            club.write_or_wait()
            club.tick()
    for club, campaigns in ((small, few), (large, 10 * few)):
        results = club.count(f"{_SENT} AND subject LIKE '%subject_results%'")
        expect(results >= campaigns * _PLAYERS and not club.count("incoming WHERE status != 'done'"), "results")
    mails = [club.count("incoming") + club.count(_SENT) - before for club, before in zip(clubs, opening, strict=True)]
    also = [(f"{mails[1]:,} mails in and out against {mails[0]:,}", True)]
    return [Row(f"A turn of {10 * few} campaigns in one inbox", large.ticking, f"Of {few}", small.ticking, 12, also)]
