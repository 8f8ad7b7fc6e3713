"""The mail reader on input that would stall a careless one."""

from functools import partial

from benchmarks.measuring import Bench, Row, Took, expect, in_turns, stopwatch
from tests.mail.samples import REPEATED, read, repetitive


def measure(bench: Bench) -> list[Row]:
    length = bench.scaled(100_000)
    short, long = in_turns(3, partial(_read_all, length // 10), partial(_read_all, length))
    return [Row(f"Reading mails that repeat one piece for {length:,} characters", long, "A tenth as long", short, 12)]


def _read_all(length: int) -> Took:
    mails = [raw for unit in REPEATED for raw in repetitive(unit, length)]
    with stopwatch() as took:
        letters = [read(raw) for raw in mails]
    expect(all(letter.sender for letter in letters), "every sender")
    return took
