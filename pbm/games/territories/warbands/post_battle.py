"""What follows a battle: the totals of a warband on paper, or the report and sequence of one that is kept here."""

from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId, Refusal, Wait
from pbm.games.mordheim import aftermath
from pbm.games.mordheim.aftermath import Casualties, Outcome
from pbm.games.mordheim.totals import (
    Totals,
    answer_applied,
    answer_queued,
    apply_totals,
    as_orders,
    read_totals,
    totals_of,
)
from pbm.games.territories.land import FIGURES
from pbm.games.territories.state import Clash, Play, State
from pbm.games.territories.warbands.keeping import desk_for

# No plague touches anybody in this campaign.
CASUALTY_SPECS = tuple(spec for spec in aftermath.CASUALTY_SPECS if spec.word != "TOUCHED")
CASUALTY_WORDS = {spec.word for spec in CASUALTY_SPECS}


def muster(play: Play, player: PlayerId) -> None:
    if play.state.bands[player].roster:
        aftermath.muster(desk_for(play, player))


def sequence_ahead(state: State, player: PlayerId) -> Clash | None:
    """The battle after which this warband has yet to go through the sequence, here or on paper."""
    battle = state.round.battle_of(player)
    if not battle or player in battle.absent or player in state.round.sequenced:
        return None
    return None if battle.result and not battle.result.was_fought else battle


def _after_settled_battles(state: State) -> dict[PlayerId, Clash]:
    kept = {name: sequence_ahead(state, name) for name, band in state.playing.items() if band.roster}
    return {name: battle for name, battle in kept.items() if battle and battle.result}


def waits(state: State) -> list[Wait]:
    now = state.round
    owed = {
        name: note("owes_casualties")
        for name in _after_settled_battles(state)
        if not (name in now.casualties and now.casualties[name].filed)
    }
    for name in now.totals_due:
        owed[name] = note("owes_totals", why=note("after_battle"), now=as_orders(state.bands[name]))
    return [
        Wait(f"totals/{now.number}/{name}", what, (name,), "totals", concerns=(name,)) for name, what in owed.items()
    ]


def lapse(play: Play, player: PlayerId) -> None:
    now = play.state.round
    now.unreported.append(player)
    if player in now.totals_due:
        now.totals_due.remove(player)
        play.log(player, note("log_no_totals", why=note("after_battle")))
    else:
        now.casualties.setdefault(player, Casualties()).filed = True
        play.log(player, note("log_no_casualties"))


def result_stands(play: Play, player: PlayerId, waits_for_totals: bool) -> None:
    """Totals can be sent at any time and decide no score, so after a ruling the round does not wait for them."""
    now = play.state.round
    now.totals_due = [name for name in now.totals_due if name != player]
    if player in now.queued_totals:
        _apply(play, player, now.queued_totals.pop(player))
    elif waits_for_totals and not play.state.bands[player].roster and player not in now.sequenced:
        now.totals_due.append(player)


def call_off(play: Play, side: str) -> None:
    """No battle was fought, so no sequence follows."""
    now = play.state.round
    now.totals_due = [name for name in now.totals_due if name != side]
    if now.queued_totals.pop(side, None):
        play.tell(note("totals_dropped"), side)


def take_totals(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state, band = play.state, play.state.bands[player]
    if band.roster:
        _take_loot(play, player, orders)
        return
    totals, battle = read_totals(band, orders), sequence_ahead(state, player)
    if not band.first_round and band.gold + totals.changes.get("gold", 0) > max(band.gold, FIGURES.starting_gold):
        raise Refusal(note("over_starting_gold", amount=FIGURES.starting_gold), orders[0].line)
    band.missing = [field for field in band.missing if field not in totals.changes]
    if battle and not battle.result:
        waiting = state.round.queued_totals[player] = state.round.queued_totals.get(player, Totals()).amended_by(totals)
        play.answer.append(answer_queued(band, waiting))
        return
    _apply(play, player, totals)
    play.answer.extend(answer_applied(band, totals))


def _apply(play: Play, player: PlayerId, totals: Totals) -> None:
    now, band = play.state.round, play.state.bands[player]
    apply_totals(band, totals, note("ledger_totals"))
    play.log(player, note("log_totals", **totals_of(band)))
    if sequence_ahead(play.state, player):
        now.sequenced.append(player)
        now.totals_due = [name for name in now.totals_due if name != player]


def _take_loot(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    """A roster's totals are worked out here. After a battle these words can only mean a gain, or no casualties."""
    for given in orders:
        amount = given.values[0] if given.values else ""
        is_gain = (given.word == "SHARDS" and amount[0] != "-") or (given.word == "GOLD" and amount[0] == "+")
        if not sequence_ahead(play.state, player) or not (is_gain or given.word == "UNCHANGED"):
            raise Refusal(note("totals_are_kept"), given.line)
        report = play.state.round.casualties.setdefault(player, Casualties())
        if is_gain:
            report.loot = report.loot.model_copy(update={given.word.lower(): int(amount)})
        else:
            report.filed = True
    echo_casualties(play, player)


def take_casualties(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    state, roster = play.state, play.state.bands[player].roster
    if not roster:
        raise Refusal(note("roster_is_on_paper"), orders[0].line)
    if not sequence_ahead(state, player):
        raise Refusal(note("already_rolled" if player in state.round.sequenced else "no_battle_yours"), orders[0].line)
    aftermath.amend(state.book, roster, state.round.casualties.setdefault(player, Casualties()), orders)


def echo_casualties(play: Play, player: PlayerId) -> None:
    state, roster = play.state, play.state.bands[player].roster
    if roster and sequence_ahead(state, player):
        report = state.round.casualties.get(player, Casualties())
        play.answer += aftermath.describe(state.book, roster, report) + [note("casualties_missing")] * (
            not report.filed
        )


def run_what_is_due(play: Play) -> None:
    """Nothing is rolled until the result stands and the warband has said who went out of action."""
    state = play.state
    for player, battle in _after_settled_battles(state).items():
        report = state.round.casualties.get(player)
        if not (report and report.filed and battle.result):
            continue
        foes = {side: battle.ratings.get(side, 0) for side in battle.present if side != player}
        # A neutral side keeps no captives.
        captors = [side for side in foes if side in state.players]
        captor = max(captors, key=lambda side: (battle.result and side == battle.result.winner, foes[side]), default="")
        desk, won = desk_for(play, player), battle.result.winner == player
        said = aftermath.describe(state.book, desk.roster, report)
        desk.say(note("log_reported", report=said))
        for other in captors:
            play.log(other, note("foe_reported", player=player, report=said))
        aftermath.run(desk, report, Outcome(won, captor, battle.ratings[player], max(foes.values(), default=0)))
        desk.band.recount(state.book)
        state.round.sequenced.append(player)
        play.debriefed.append(player)
