"""Battles: who chooses the scenario, and how a result is settled."""

from collections.abc import Sequence

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import GM, PlayerId, Refusal
from pbm.games.ludus import dealings, executions, sequence
from pbm.games.ludus.control import draw_lots, highest_rated, leaders, strongest_at
from pbm.games.ludus.events import places_struck
from pbm.games.ludus.figures import EVENTS, SECTIONS, TABLES, is_camp
from pbm.games.ludus.keeping import desk_for
from pbm.games.ludus.state import Clash, Play, Scenario
from pbm.games.mordheim import aftermath
from pbm.games.mordheim.battle import AGREEING, Result

_CASUALTY_WORDS = {spec.word for spec in aftermath.CASUALTY_SPECS}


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
        clash = Clash(place=place, players=players, scenario=scenario, has_event=place in struck, ratings=ratings)
        turn.battles.append(clash)
        for player in players:
            play.log(player, note("log_battle", place=place, foes=[other for other in players if other != player]))
            if play.state.bands[player].roster:
                aftermath.muster(desk_for(play, player))


def _scenario(play: Play, place: str, players: list[PlayerId], has_event: bool) -> Scenario:
    """A forced scenario beats the Tunnel, which beats a section's own, which beats the usual choice."""
    bands = play.state.bands
    if has_event and (forced := EVENTS[play.state.turn.event].scenario):
        return Scenario(why="event", choices=(forced,))
    strongest = strongest_at(play.state, place, players)
    two_sided = len(players) == 2
    choices = TABLES.scenarios["uneven" if len(strongest) == 1 else "level"] if two_sided else ()
    tunnellers = [player for player in players if bands[player].perk == "tunnel"]
    if len(tunnellers) == 1:
        return Scenario(why="tunnel", chooser=tunnellers[0], choices=choices)
    claim = SECTIONS[place].scenario if two_sided else None
    return Scenario(
        why="footholds" if len(strongest) == 1 else "rating",
        chooser=draw_lots(play, f"chooser-{place}", leaders(strongest, lambda player: -bands[player].frozen_rating)),
        choices=choices,
        claimant=highest_rated(play, f"claimant-{place}", players) if claim else None,
        claim=claim,
    )


def take_report(play: Play, player: PlayerId, orders: Sequence[Order], confirmed: bool) -> None:
    battle = play.state.turn.battle_of(player)
    if not battle or player not in battle.present:
        raise Refusal(note("no_battle_yours"), orders[0].line)
    if casualties := [one for one in orders if one.word in _CASUALTY_WORDS]:
        sequence.take_casualties(play, player, casualties)
    if sentences := [one for one in orders if one.word == "EXECUTE"]:
        executions.take_order(play, player, sentences)
    if claims := [one for one in orders if one not in (*casualties, *sentences)]:
        _take_claim(play, player, battle, claims, with_casualties=bool(casualties), confirmed=confirmed)
    sequence.echo_casualties(play, player)


def _take_claim(
    play: Play, player: PlayerId, battle: Clash, orders: Sequence[Order], with_casualties: bool, confirmed: bool
) -> None:
    results = [one for one in orders if one.word in ("WINNER", "TIE")]
    if len(results) > 1 or (not results and len({one.word == "DISPUTE" for one in orders}) > 1):
        raise Refusal(note("two_results"), orders[0].line, battle.options(player), "ambiguous")
    given = (results or orders)[0]
    if battle.result:
        winner = given.values[0] if given.word == "WINNER" else None
        if with_casualties and (given.word in AGREEING or (results and winner == battle.result.winner)):
            return
        raise Refusal(note("battle_closed", result=battle.result.as_note()), given.line, kind="late")
    claims_opened = battle.claims_opened
    claim = battle.claim(player, given, confirmed)
    others = [other for other in battle.present if other != player]
    standing = battle.standing_claim
    if standing and not battle.silent:
        settle(play, battle, standing)
    elif standing:
        play.answer.append(note("report_noted", result=standing.as_note(), others=battle.silent))
        if battle.claims_opened != claims_opened:
            play.tell(note("report_heard", player=player, place=battle.place, result=standing.as_note()), *others)
    else:
        claims = [_claim_note(name, result) for name, result in battle.claims.items()]
        remark = " ".join(value for one in orders if one.word == "DISPUTE" for value in one.values)
        play.tell(note("battle_disputed", place=battle.place, claims=claims), *battle.present, GM)
        if remark and not claim:
            play.tell(note("dispute_remark", player=player, remark=remark), *others, GM)


def take_ruling(play: Play, given: Order) -> None:
    """The GM may change a result until the turn closes."""
    player = given.values[0]
    battle = play.state.turn.battle_of(player)
    if not battle:
        fighting = [option for other in play.state.turn.battles if not other.result for option in other.rulings()[:-2]]
        raise Refusal(note("no_battle_theirs", player=player), given.line, fighting)
    if rolled := [name for name in battle.players if name in play.state.turn.sequenced]:
        play.answer.append(note("sequence_stands", players=rolled))
    if given.word != "FORFEIT":
        battle.absent = [] if len(battle.present) == 1 else [name for name in battle.absent if name != player]
        results = {"WINNER": Result(kind="won", winner=player), "TIE": Result(kind="tie")}
        settle(play, battle, results.get(given.word, Result(kind="annulled")), ruled=True)
        return
    earlier = battle.absent if len(battle.present) > 1 else []
    battle.absent = list(dict.fromkeys([*earlier, player]))
    battle.claims, battle.result = {}, None
    dealings.drop(play, player)
    play.tell(note("battle_forfeited", player=player, place=battle.place), *battle.players, GM)
    if len(battle.present) == 1:
        settle(play, battle, Result(kind="walkover", winner=battle.present[0]), ruled=True)


def time_out(play: Play, battle: Clash) -> None:
    """An undisputed report stands; a battle that nobody reported goes to the GM."""
    if claim := battle.standing_claim:
        settle(play, battle, claim)
    else:
        battle.overdue = True
        play.tell(note("battle_overdue", place=battle.place, players=battle.present), *battle.present, GM)


def force(play: Play, battle: Clash) -> None:
    settle(play, battle, battle.standing_claim or Result(kind="annulled"), ruled=True)


def settle(play: Play, battle: Clash, result: Result, ruled: bool = False) -> None:
    battle.result = result
    kind = "battle_ruled" if ruled else "battle_settled"
    play.tell(note(kind, place=battle.place, result=result.as_note()), *battle.players, *([GM] if ruled else []))
    for player in battle.present:
        if result.was_fought:
            dealings.open_after_battle(play, player, optional=ruled)
        else:
            dealings.drop(play, player)


def _claim_note(player: PlayerId, result: Result | None) -> Note:
    return note("claim_made", player=player, result=result.as_note()) if result else note("claim_denied", player=player)
