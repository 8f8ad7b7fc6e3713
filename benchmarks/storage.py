"""The database after 200 turns of four players."""

import lzma

from benchmarks.clubs import BotClub
from benchmarks.measuring import Bench, Row, expect, stopwatch
from pbm.store.database import DATABASE_FILE, opened, transaction
from pbm.store.packing import pack_old_rows, unpack_all

_PLAYERS = 4
_MOST_MEGABYTES = 25


def measure(bench: Bench) -> list[Row]:
    turns = bench.scaled(200, least=3)
    club, largest = BotClub(bench.folder / "club", bench.server, 1, _PLAYERS), 0.0
    for turn in range(2, turns + 2):
        club.play_until(turn)
        largest = max(largest, _megabytes(club))
    expect(club.count("outgoing WHERE status = 'sent' AND text != ''") > turns * _PLAYERS, "the mail")

    plain = club.copied_to(bench.folder / "plain")
    with opened(plain.home / DATABASE_FILE), transaction():
        unpack_all()
    plain.sql("VACUUM")
    whole, unpacked = (plain.home / DATABASE_FILE).read_bytes(), _megabytes(plain)
    with stopwatch() as floor:
        compressed = len(lzma.compress(whole, preset=1)) / 1e6
    with stopwatch() as took, opened(plain.home / DATABASE_FILE):
        pack_old_rows()
    also = [
        (f"in play, at most {largest:.1f} MB, of {_MOST_MEGABYTES}", largest <= _MOST_MEGABYTES),
        (f"{unpacked:.0f} MB unpacked, {_megabytes(plain):.1f} MB packed, {compressed:.1f} MB by xz", True),
    ]
    work = f"The database of {turns} turns of {_PLAYERS} players, packed at once as after an upgrade"
    return [Row(work, took, "`xz -1` of the whole file", floor, also=also)]


def _megabytes(club: BotClub) -> float:
    return (club.home / DATABASE_FILE).stat().st_size / 1e6
