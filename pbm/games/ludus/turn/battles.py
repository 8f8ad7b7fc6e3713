"""Battles: where they are fought, who chooses the scenario, and what a report may hold."""

from collections.abc import Sequence

from pbm.engine.notes import note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId, Refusal
from pbm.games.ludus.city import executions
from pbm.games.ludus.city.control import assign_control, draw_lots, highest_rated, leaders, strongest_at
from pbm.games.ludus.city.events import places_struck
from pbm.games.ludus.city.modifiers import context_for
from pbm.games.ludus.figures import figures_of, is_camp
from pbm.games.ludus.state import LudusBattle, Play, Scenario
from pbm.games.ludus.turn import paper_totals, post_battle
from pbm.games.ludus.turn.update import footholds_won
from pbm.games.mordheim.campaign import battle_report, past_results, report_additions, report_checks
from pbm.games.mordheim.campaign.battle import AGREEING, RESULT_KINDS, Result
from pbm.games.mordheim.campaign.battle_result import ResultRules, check_admission, claim_among
from pbm.games.mordheim.post_battle import sequence

RESULT_RULES = ResultRules[Play](after_fight=paper_totals.open_after_battle, after_no_fight=paper_totals.drop)
_CASUALTY_WORDS = {spec.word for spec in sequence.CASUALTY_SPECS}


def declare_battles(play: Play) -> None:
    turn = play.state.turn
    gathered: dict[str, list[PlayerId]] = {}
    for player, trip in turn.trips.items():
        gathered.setdefault(trip.destination, []).append(player)
    fights = {place: players for place, players in gathered.items() if len(players) > 1 and not is_camp(place)}
    struck = places_struck(play, fights)
    for place, players in fights.items():
        scenario = _scenario(play, place, players, place in struck)
        ratings = {player: play.state.bands[player].rating for player in players}
        battle = LudusBattle(
            place=place, players=players, scenario=scenario, has_event=place in struck, ratings=ratings
        )
        turn.battles.append(battle)
        for player in players:
            play.log(player, note("log_battle", place=place, foes=[other for other in players if other != player]))
            if play.state.bands[player].roster:
                sequence.roll_old_wounds(context_for(play, player))


def _scenario(play: Play, place: str, players: list[PlayerId], has_event: bool) -> Scenario:
    """A forced scenario beats the Tunnel, which beats a section's own, which beats the usual choice."""
    bands = play.state.bands
    if has_event and (forced := figures_of(play.state).events[play.state.turn.event].scenario):
        return Scenario(why="event", choices=(forced,))
    strongest = strongest_at(play.state, place, players)
    two_sided = len(players) == 2
    choices = figures_of(play.state).scenarios["uneven" if len(strongest) == 1 else "level"] if two_sided else ()
    tunnellers = [player for player in players if bands[player].perk == "tunnel"]
    if len(tunnellers) == 1:
        return Scenario(why="tunnel", chooser=tunnellers[0], choices=choices)
    claim = figures_of(play.state).sections[place].scenario if two_sided else None
    return Scenario(
        why="footholds" if len(strongest) == 1 else "rating",
        chooser=draw_lots(play, f"chooser-{place}", leaders(strongest, lambda player: -bands[player].frozen_rating)),
        choices=choices,
        claimant=highest_rated(play, f"claimant-{place}", players) if claim else None,
        claim=claim,
    )


def take_report(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    context = context_for(play, player, "battle", answering=True)
    if report_additions.take(play, context, play.state.last_tracks, orders):
        return
    orders = report_checks.take_answer(play, player, orders)
    battle = play.state.turn.battle_of(player)
    if not battle or player not in battle.present:
        raise Refusal(note("no_battle_yours"), orders[0].line)
    if casualties := [one for one in orders if one.word in _CASUALTY_WORDS]:
        post_battle.take_casualties(play, context, casualties)
    if sentences := [one for one in orders if one.word == "EXECUTE"]:
        executions.take_order(play, player, sentences)
    claims = [one for one in orders if one not in (*casualties, *sentences)]
    if claims and battle.result:
        _check_late_claim(battle.result, claim_among(battle, player, claims), with_casualties=bool(casualties))
    elif claims:
        RESULT_RULES.take_claim(play, battle, player, claims)
    battle_report.check_exploration(play, context, orders)
    battle_report.echo_casualties(play, player)


def _check_late_claim(settled: Result, given: Order, with_casualties: bool) -> None:
    repeats = given.word in AGREEING or (given.word in RESULT_KINDS and Result.ordered(given).winner == settled.winner)
    if not (with_casualties and repeats):
        raise Refusal(note("battle_closed", result=settled.as_note()), given.line, kind="late")


def take_ruling(play: Play, given: Order) -> None:
    if past_results.is_about_the_past(play, given):
        _correct_past_result(play, given)
        return
    player = given.values[0]
    battle = play.state.turn.battle_of(player)
    if not battle:
        fighting = [option for other in play.state.turn.battles if not other.result for option in other.rulings()[:-2]]
        raise Refusal(note("no_battle_theirs", player=player), given.line, fighting)
    RESULT_RULES.take_ruling(play, battle, given)


def _correct_past_result(play: Play, given: Order) -> None:
    """Each warband gains or loses the difference that the new result would have made to its footholds then."""
    correction, changes = past_results.correct(play, given), []
    place = correction.after.place
    for player in correction.after.players:
        band, held = play.state.bands.get(player), correction.then.bands[player].footholds_at(place)
        if not band or band.first_turn > correction.turn:
            continue
        old, new = (max(0, held + footholds_won(battle, player)) for battle in (correction.before, correction.after))
        before = band.footholds_at(place)
        band.set_footholds(place, before + new - old)
        if (after := band.footholds_at(place)) != before:
            changes.append(note("past_footholds", player=player, place=place, before=before, after=after))
    assign_control(play)
    past_results.announce(play, correction, changes, note("past_left_alone"))


def allow_late_move(play: Play, given: Order) -> None:
    check_admission(play, play.state.phase == "move", play.state.last_tracks)
