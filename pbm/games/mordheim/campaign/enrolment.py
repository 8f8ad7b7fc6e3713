"""How a warband comes into a campaign: its row of players.csv, its details, and a roster for the GM to approve."""

import zlib
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import GM, PlayerId, Refusal, Wait
from pbm.engine.setup import Column, Row
from pbm.games.mordheim.campaign.state import Campaign, CampaignPlay
from pbm.games.mordheim.roster_io import proposal
from pbm.games.mordheim.roster_io.proposal import ParsedRoster
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.roster import Roster
from pbm.games.mordheim.warband.totals import COUNTS
from pbm.games.mordheim.warband.warband import Warband

WARBAND_COLUMNS = (Column("warband"), Column("type", "type"), *(Column(count, "number") for count in COUNTS))
DETAIL_SPECS = (OrderSpec("WARBAND", ["text"], "details"), OrderSpec("TYPE", ["type"], "details"))
FROM_A_ROSTER = ("type", "gold", "rating")
_LONGEST_NAME = 60


class Submission(BaseModel):
    """A roster that waits for the GM. Where `gold` or `shards` is None, the warband keeps what it has."""

    roster: Roster
    faults: list[Note] = []
    gold: int | None = None
    shards: int | None = None


class CheckedRoster(Submission):
    """An `adopted` warband has a past, and is taken as it is. A new one is priced against the starting gold."""

    adopted: bool = False


def warband_in(row: Row, needed: Sequence[str] = FROM_A_ROSTER) -> dict[str, Any]:
    """The fields of a Warband that a row of players.csv gives. Its player is asked for the `needed` that it lacks."""
    return {
        "name": row["warband"],
        "type": row["type"],
        "opening_gold": row.whole("gold") or 0,
        "shards": row.whole("shards") or 0,
        "rating": row.whole("rating") or 0,
        "heroes": row.whole("heroes"),
        "missing": [column for column in needed if not row[column]],
    }


def name_warband(band: Warband, given: Order) -> Note:
    if len(given.values[0]) > _LONGEST_NAME:
        raise Refusal(note("name_too_long", most=_LONGEST_NAME), given.line)
    band.name = given.values[0]
    return note("warband_named", name=band.name)


def set_type(band: Warband, given: Order, in_play: bool) -> None:
    if band.type not in ("", given.values[0]) and (in_play or band.roster):
        raise Refusal(note("type_is_fixed"), given.line)
    band.type = given.values[0]
    band.supplied("type")


def parse_sent_roster(rulebook: Rulebook, warband_type: str, lines: Sequence[Order]) -> ParsedRoster:
    """With no type given, the units must tell it."""
    if all(one.word == "STASH" for one in lines):
        raise Refusal(note("roster_has_nobody"))
    types = [warband_type] if warband_type else proposal.types_that_fit(rulebook, lines)
    if len(types) != 1:
        raise Refusal(note("roster_needs_type"))
    return proposal.parse_roster(rulebook, types[0], lines)


def _faults(
    state: Campaign, player: PlayerId, parsed: ParsedRoster, modifiers: Modifiers, budget: int | None
) -> list[Note]:
    found = proposal.faults_of(state.rulebook, parsed.roster, modifiers, budget, state.players[player].roster)
    # A line that could not be read may hold just what the roster seems to lack.
    certain = [fault.what for fault in found if not (parsed.unread and fault.lacks)]
    return certain + personae_taken(state, player, parsed.roster)


def check_new_warband(
    state: Campaign, player: PlayerId, parsed: ParsedRoster, modifiers: Modifiers, budget: int
) -> CheckedRoster:
    roster, faults = parsed.roster, _faults(state, player, parsed, modifiers, budget)
    return CheckedRoster(
        roster=roster, faults=faults, gold=max(0, budget - proposal.total_cost(state.rulebook, roster)), shards=0
    )


def check_submission(
    state: Campaign,
    player: PlayerId,
    parsed: ParsedRoster,
    modifiers: Modifiers,
    budget: int,
    *,
    on_file: bool,
    in_play: bool,
) -> CheckedRoster:
    """A warband has a past if its gold was `on_file` or on record in play, or if it has both veterans and a purse."""
    rulebook, roster = state.rulebook, parsed.roster
    has_purse = "gold" not in state.players[player].missing
    under_way = in_play and has_purse
    veterans = any(proposal.is_veteran(rulebook, roster, member) for member in roster.members)
    if not (on_file or under_way or (veterans and (has_purse or parsed.gold is not None))):
        return check_new_warband(state, player, parsed, modifiers, budget)
    faults = _faults(state, player, parsed, modifiers, None)
    purse = {} if under_way else {"gold": parsed.gold, "shards": parsed.shards}
    return CheckedRoster(roster=roster, faults=faults, adopted=True, **purse)


def personae_taken(state: Campaign, player: PlayerId, roster: Roster) -> list[Note]:
    hired = [state.rulebook.hirelings[member.unit] for member in roster.members if member.hired]
    return [
        note("persona_taken", hireling=hireling.label, player=other)
        for hireling in hired
        for other, band in state.players.items()
        if hireling.kind == "persona" and other != player and hireling.id in band.hirelings
    ]


def submit(
    play: CampaignPlay[Any], player: PlayerId, parsed: ParsedRoster, found: CheckedRoster, remarks: Sequence[Note] = ()
) -> None:
    """Tells the player and the GM what the roster comes to. Refuses one with lines that made no sense."""
    rulebook, band, roster = play.state.rulebook, play.state.players[player], parsed.roster
    bill = proposal.priced_lines(rulebook, roster)
    if parsed.unread:
        unread = [note("line_problem", line=given.line, why=why) for given, why in parsed.unread]
        why = note("roster_unread", faults=[*unread, *found.faults], bill=bill)
        raise Refusal(why, parsed.unread[0][0].line, kind="unreadable")
    summary = note(
        "roster_adopted" if found.adopted else "roster_priced",
        type=roster.type,
        models=roster.models,
        rating=roster.rating(rulebook),
        cost=proposal.total_cost(rulebook, roster),
        gold=band.gold if found.gold is None else found.gold,
        shards=band.shards if found.shards is None else found.shards,
    )
    faults = [note("bullet", what=fault) for fault in found.faults]
    said = [note("roster_faults", n=len(faults)), *faults] if faults else []
    said += [summary, *bill, *proposal.remarks(rulebook, roster), *remarks]
    play.answer += [*said, note("roster_goes_with_faults" if faults else "roster_goes_to_gm")]
    for what in (note("roster_sent", player=player), *said):
        play.tell(what, GM)


def approval_wait(player: PlayerId, sent: Submission, question: str = "") -> Wait:
    kind = question or ("decide_exception" if sent.faults else "decide_roster")
    answers = [(order("APPROVE", player),), (order("REFUSE", player),)]
    # A roster that takes the place of another is a new question.
    version = zlib.crc32(sent.model_dump_json().encode())
    return Wait(f"roster/{player}/{version}", note(kind, player=player, answers=answers), concerns=(player,))


def enrol(rulebook: Rulebook, band: Warband, approved: Submission) -> None:
    band.roster, band.type = approved.roster, approved.roster.type
    if approved.gold is not None:
        band.enter(approved.gold - band.gold, note("ledger_roster"))
    if approved.shards is not None:
        band.shards = approved.shards
    band.supplied(*FROM_A_ROSTER)
    band.choices, band.requests = [], []
    band.roster.open_turn()
    band.recount(rulebook)
