"""A desk to work on a warband, and what the GM or a departure does to one. No house rule applies."""

from pbm.engine.dice import Dice
from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId, Refusal
from pbm.games.mordheim.amending import amend_roster
from pbm.games.mordheim.book import Book
from pbm.games.mordheim.desk import Desk
from pbm.games.mordheim.terms import Terms
from pbm.games.mordheim.totals import count_of, new_value
from pbm.games.territories.state import Play, State

PLAIN_TERMS = Terms()
_WORKED_OUT = ("rating", "heroes", "type")


def desk_for(play: Play, player: PlayerId, aloud: bool = False) -> Desk:
    """All that happens at it is logged. `aloud`, those whom it concerns are told at once as well."""

    def log(whose: PlayerId, what: Note) -> None:
        play.log(whose, what)
        if aloud:
            play.tell(what, whose)

    state = play.state
    return Desk(state.book, player, state.players, play.dice, PLAIN_TERMS, log, state.unique_found)


def trial_desk(state: State, player: PlayerId) -> Desk:
    """For looking only: its dice count for nothing."""
    return Desk(state.book, player, state.players, Dice(lambda _: "trial"), PLAIN_TERMS, lambda *_: None)


def recount(state: State) -> None:
    for band in state.players.values():
        band.recount(state.book)


def correct(play: Play, given: Order) -> Note:
    """The GM's SET of a count, the type or a part of the roster. Returns the change."""
    player, what, *values = given.values
    band = play.state.bands[player]
    if not values and band.roster:
        return amend_roster(desk_for(play, player), what)
    if not values:
        raise Refusal(note("usage_set"), given.line, kind="unreadable")
    if band.roster and what in _WORKED_OUT:
        raise Refusal(note("set_is_computed"), given.line)
    band.missing = [field for field in band.missing if field != what]
    if what == "type":
        band.type = values[0]
        return note("change_type", type=band.type)
    if player in play.state.round.queued_totals:
        # A change that waits for a battle's result must not be added to the GM's figure.
        play.state.round.queued_totals[player].changes.pop(what, None)
    before, after = count_of(band, what), new_value(band, what, values[0], given.line)
    if what == "gold":
        band.enter(after - before, note("ledger_correction"))
    else:
        setattr(band, what, after)
    return note("change_count", field=what, before=before, after=after)


def release_captives_of(state: State, gone: PlayerId) -> None:
    """The heroes whom it held go free, and nobody is asked any more about them or about its own."""
    for band in state.players.values():
        held = [member for member in band.roster.members if member.captor == gone] if band.roster else []
        for member in held:
            member.captor = ""
        band.choices = [
            choice
            for choice in band.choices
            if choice.details.get("owner") != gone
            and not (choice.kind == "ransom" and any(member.key == choice.member for member in held))
        ]


def check_units_survive(state: State, book: Book) -> None:
    bands = state.players.values()
    rosters = [*(band.roster for band in bands), *(band.application.roster for band in bands if band.application)]
    known = [(member, book.units[roster.type]) for roster in rosters if roster for member in roster.members]
    if lost := [member.unit for member, units in known if member.unit not in {**units, **book.hirelings}]:
        raise Refusal(note("tables_lack_units", units=lost))
