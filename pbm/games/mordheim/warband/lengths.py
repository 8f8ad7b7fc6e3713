"""How long a roster's own words may be. What is longer is cut, and its writer is told."""

from collections.abc import Iterable

from pbm.engine.notes import Note, note
from pbm.games.mordheim.warband.roster import LONGEST_NAME, Roster

LONGEST_ITEM = 60
LONGEST_TEXT = 120


def limits_met(most: int, texts: Iterable[str]) -> list[Note]:
    return [
        note("length_limit_met", text=text.strip(), most=most) for text in dict.fromkeys(texts) if len(text) >= most
    ]


def limits_met_in(roster: Roster) -> list[Note]:
    members = roster.members
    texts = (text for one in members for text in (*one.skills, *one.spells, *one.injuries, *one.notes))
    return [
        *limits_met(LONGEST_NAME, (text for one in members for text in (one.name, one.unit))),
        *limits_met(LONGEST_ITEM, (piece.item for piece in roster.all_gear)),
        *limits_met(LONGEST_TEXT, texts),
    ]
