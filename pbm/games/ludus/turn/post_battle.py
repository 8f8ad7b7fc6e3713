"""Takes warbands with rosters through the Resolution: their report, the post-battle sequence, choices and market."""

from collections.abc import Iterator, Sequence

from pbm.engine.copy_on_write import having
from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId, Refusal, Wait
from pbm.games.ludus.city import camps, executions
from pbm.games.ludus.city.modifiers import context_for
from pbm.games.ludus.city.roster_effects import rest
from pbm.games.ludus.figures import figures_of
from pbm.games.ludus.state import LudusBattle, PendingTrade, Play, State
from pbm.games.mordheim.campaign import battle_report, report_checks, shopping_queue
from pbm.games.mordheim.market import recruiting
from pbm.games.mordheim.orders import choices
from pbm.games.mordheim.post_battle import injuries, sequence
from pbm.games.mordheim.post_battle.sequence import Casualties
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.losses import kill
from pbm.games.mordheim.warband.roster import Member

_PLAGUE_KILLS_ON, _PLAGUE_SPARES_ON = 1, 6
_REPORT_WAIT = "report"


def battle_ahead(state: State, player: PlayerId) -> LudusBattle | None:
    """The battle whose post-battle sequence this warband has still to go through here."""
    return state.turn.sequence_ahead(player) if state.bands[player].roster else None


def waits(state: State) -> Iterator[Wait]:
    """The market's wait is among the dealings."""
    yield from report_checks.waits(state, _REPORT_WAIT)
    yield from _choice_waits(state)


def _choice_waits(state: State) -> Iterator[Wait]:
    for player, band in having(state.bands, "choices").items():
        if band.first_turn:
            what = note("owes_choices", numbers=[choice.number for choice in band.choices])
            deadline = "battle" if any(choice.kind == "bout" for choice in band.choices) else "totals"
            yield Wait(f"choices/{state.turn.number}/{player}/{band.last_choice}", what, (player,), deadline)


def take_casualties(play: Play, context: WarbandContext, orders: Sequence[Order]) -> None:
    battle = battle_ahead(play.state, context.player)
    touched = next((one for one in orders if one.word == "TOUCHED"), None)
    if battle and touched and not (battle.has_event and figures_of(play.state).events[play.state.turn.event].plague):
        raise Refusal(note("no_plague_here"), touched.line)
    battle_report.take_casualties(play, context, orders)


def close_wait(play: Play, wait_id: str) -> None:
    report_checks.close_wait(play, wait_id, _REPORT_WAIT)
    for wait in [wait for wait in _choice_waits(play.state) if wait.id == wait_id]:
        # A question that one of these defaults raises is asked in its turn.
        choices.take_defaults(context_for(play, wait.owed_by[0]), only_shown=True)


def advance(play: Play) -> None:
    """Does all that no longer waits for anybody."""
    state, turn = play.state, play.state.turn
    for player in report_checks.ready_to_roll(state):
        if battle := battle_ahead(state, player):
            _after_battle(play, player, battle)
    executions.carry_out(play)
    ready = {*turn.shopping, *having(turn.dealings, "done")}
    for player in filter(ready.__contains__, state.bands):
        band = state.bands[player]
        if not band.market or band.is_exploring:
            continue
        if queued := turn.shopping.pop(player, None):
            stood = shopping_queue.shop(play, context_for(play, player), queued)
            if player in turn.dealings:
                # The list was written before the dice: shards that it could not know of may yet pay a hireling.
                insists = any(one.word == "DONE" for one in queued)
                can_pay = band.market and recruiting.can_pay_upkeep(context_for(play, player), band.market)
                turn.dealings[player].done = stood and bool(insists or can_pay or not band.shards)
        if player in turn.dealings and turn.dealings[player].done:
            _leave_market(play, player)
    state.recount()


def lapse(play: Play, player: PlayerId) -> None:
    """The market's deadline has passed. While a question on its dice has time left, it stays open."""
    if not play.state.bands[player].is_exploring:
        _leave_market(play, player)


def _leave_market(play: Play, player: PlayerId) -> None:
    """The turn no longer waits for it. Until the turn closes it may still come back for more."""
    del play.state.turn.dealings[player]
    if market := play.state.bands[player].market:
        recruiting.pay_upkeep(context_for(play, player), market)
    camps.continue_visits(play, player)


def take_all_defaults(play: Play, only_shown: bool = False) -> None:
    """With `only_shown`, a question that a default raises stays open, to be asked."""
    for player in list(having(play.state.bands, "choices")):
        choices.take_defaults(context_for(play, player), only_shown)
    if not only_shown and having(play.state.bands, "choices"):
        take_all_defaults(play)
    play.state.recount()


def finish(play: Play) -> None:
    """Defaults for all that is still open."""
    state, turn = play.state, play.state.turn
    report_checks.accept_all(play)
    while True:
        advance(play)
        take_all_defaults(play)
        advance(play)
        if not (trading := [player for player in turn.dealings if state.bands[player].roster]):
            break
        _leave_market(play, trading[0])
    take_all_defaults(play)
    for player, band in state.playing.items():
        if band.market:
            recruiting.pay_upkeep(context_for(play, player), band.market)
        band.market = None
        if unused := [one for one in turn.shopping.pop(player, []) if one.word != "DONE"]:
            play.log(player, note("log_shopping_lapsed", orders=unused))


def _after_battle(play: Play, player: PlayerId, battle: LudusBattle) -> None:
    state, turn = play.state, play.state.turn
    band, report = state.bands[player], turn.casualties[player]
    event = figures_of(play.state).events[turn.event] if battle.has_event else None
    outcome = battle_report.open_sequence(play, player, battle)
    context = context_for(play, player, "battle", *([event.winner_modifiers] if event and outcome.won else []))
    if event and event.lucky_find:
        _lucky_find(play, context, report, outcome.foe)
    sequence.run(context, report, outcome, after_injuries=lambda: _plague(context, report))
    band.tokens = []
    turn.dealings[player] = PendingTrade(why=note("after_battle"))


def _lucky_find(play: Play, context: WarbandContext, report: Casualties, foe: PlayerId) -> None:
    models = [(m, n < report.fallen(m)) for m in context.roster.members if m.is_fit for n in range(m.count)]
    if not models:
        return
    member, fell = context.pick(models)
    context.say(note("lucky_find_lost" if fell else "lucky_find_kept", name=member.name))
    if not fell:
        context.band.shards += 1
    elif foe and context.bands[foe].roster:
        context.bands[foe].shards += 1
        play.log(foe, note("lucky_find_taken", player=context.player))
    elif foe:
        play.log(foe, note("lucky_find_on_paper", player=context.player))


def _plague(context: WarbandContext, report: Casualties) -> None:
    for member in list(context.roster.members):
        for _ in range(min(report.touched.get(member.key, 0), member.count)):
            die = context.roll("follow-up", member=member)
            context.say(note("plague_rolled", name=member.name, roll=die))
            if die <= _PLAGUE_KILLS_ON:
                _plague_strikes(context, member)
            elif die < _PLAGUE_SPARES_ON and member.count > 1:
                member.sick_next += 1
                context.say(note("one_misses_turn", name=member.name))
            elif die < _PLAGUE_SPARES_ON:
                rest(context, member)


def _plague_strikes(context: WarbandContext, member: Member) -> None:
    if injuries.rolls_as_hero(context, member):
        for _ in range(context.amount("D3", "follow-up", member)[0]):
            injuries.injure(context, member)
    else:
        context.say(note("member_lost", name=member.name))
        kill(context, member)
