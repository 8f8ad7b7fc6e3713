"""A tick that answers one order, at turn 200 and at turn 2."""

import shutil
from functools import partial

from benchmarks.clubs import BotClub, legal_moves
from benchmarks.measuring import Bench, Row, Took, expect, in_turns, process

_PLAYERS = 3
# Wording the older mail would double the time that this takes. A tick reads only a player's last 40 texts.
_WORDED_TURNS = 20
_SENT_UNWORDED = """CREATE TRIGGER sent_unworded AFTER INSERT ON outgoing
BEGIN UPDATE outgoing SET status = 'sent', left_at = queued_at WHERE id = new.id; END"""


def measure(bench: Bench) -> list[Row]:
    turn = bench.scaled(200, least=3)
    young, old = (BotClub(bench.folder / name, bench.server, 1, _PLAYERS) for name in ("young", "old"))
    young.play_until(2)
    old.sql(_SENT_UNWORDED)
    old.play_until(turn - _WORDED_TURNS)
    old.sql("DROP TRIGGER sent_unworded")
    old.play_until(turn)
    expect((young.turn, old.turn) == (2, turn), "turns")
    # It stands in for a mail server, which would not list all earlier mail before it took another.
    shutil.rmtree(old.home / "mail" / "sent")
    cold = in_turns(bench.scaled(11), partial(answer_one, young, True), partial(answer_one, old, True))
    warm = in_turns(21, partial(answer_one, young, False), partial(answer_one, old, False))
    return [
        Row(f"A tick that answers one order, at turn {turn}", cold[1], "At turn 2", cold[0], 1.2),
        Row("The same in a running worker, without start-up", warm[1], "At turn 2", warm[0], 1.2),
    ]


def answer_one(club: BotClub, as_process: bool) -> Took:
    """The same player changes their move each time, an hour apart."""
    with club.referees() as [referee]:
        seat = next(seat for seat in referee.seats if legal_moves(referee, seat))
        letter = club.letter(seat, club.chance.choice(legal_moves(referee, seat)))
    club.post([letter])
    accepted = "outgoing WHERE status = 'sent' AND subject LIKE '%subject_accepted%'"
    before, club.ticking = club.count(accepted), Took()
    if as_process:
        club.ticking = process(*club.tick_command)[0]
    else:
        club.tick()
    expect(club.count(accepted) == before + 1, "a receipt")
    return club.ticking
