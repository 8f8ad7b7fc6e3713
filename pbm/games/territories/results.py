"""How a battle gets its result: from those who played it, from the clock, or from the GM."""

from collections.abc import Sequence
from dataclasses import replace

from pbm.engine.notes import note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import GM, Option, PlayerId, Refusal, Report, Viewer, Wait
from pbm.games.mordheim.battle import AGREEING, REPORT_SPECS, RULING_SPECS, Result
from pbm.games.territories.neutrals import runner_of
from pbm.games.territories.state import Clash, Play, State
from pbm.games.territories.warbands import post_battle


def _with_neutrals(specs: Sequence[OrderSpec]) -> tuple[OrderSpec, ...]:
    return tuple(replace(spec, forms=[*spec.forms, "neutral"]) if "player" in spec.forms else spec for spec in specs)


PLAYER_SPECS, GM_SPECS = _with_neutrals(REPORT_SPECS), _with_neutrals(RULING_SPECS)
_RULED = {"WINNER": "won", "TIE": "tie", "ANNUL": "annulled"}


def voices(state: State, sides: Sequence[str]) -> list[Viewer]:
    """Who speaks for each side."""
    return [side if side in state.players else runner_of(state, side) for side in sides]


def side_of(state: State, player: PlayerId) -> tuple[str, Clash] | None:
    """The side for which a player may report: his own warband, or a neutral one that he runs."""
    sides = [(side, battle) for battle in state.round.battles for side in battle.present]
    his = [(side, battle) for side, battle in sides if voices(state, [side]) == [player]]
    return min(his, key=lambda found: bool(found[1].result), default=None)


def wait_for(state: State, battle: Clash) -> Wait | None:
    """The GM owes no answer for a neutral side, but has the time for a dispute to give a ruling in."""
    wait = battle.wait(state.round.number)
    if not wait:
        return None
    owing, concerned = (tuple(filter(None, voices(state, sides))) for sides in (wait.owed_by, wait.concerns))
    return replace(wait, owed_by=owing, concerns=concerned)


def options(state: State, player: PlayerId) -> list[Option]:
    found = side_of(state, player)
    return found[1].options(found[0]) if found else []


def take_report(play: Play, player: PlayerId, orders: Sequence[Order], confirmed: bool) -> None:
    found = side_of(play.state, player)
    if not found:
        raise Refusal(note("no_battle_yours"), orders[0].line)
    claims = [one for one in orders if one.word not in post_battle.CASUALTY_WORDS]
    if len(claims) < len(orders):
        post_battle.take_casualties(play, player, [one for one in orders if one not in claims])
    if claims:
        _take_claim(play, *found, claims, confirmed)
    post_battle.echo_casualties(play, player)


def _take_claim(play: Play, side: str, battle: Clash, orders: Sequence[Order], confirmed: bool) -> None:
    outcomes = [one for one in orders if one.word in _RULED]
    if len(outcomes) > 1 or (not outcomes and len({one.word in AGREEING for one in orders}) > 1):
        raise Refusal(note("two_results"), orders[0].line, battle.options(side), "ambiguous")
    given = (outcomes or orders)[0]
    if settled := battle.result:
        repeats = settled.kind == _RULED.get(given.word) and settled.winner in (None, *given.values)
        if not (repeats or given.word in AGREEING):
            raise Refusal(note("battle_closed", result=settled.as_note()), given.line, kind="late")
        play.answer.append(note("battle_settled", place=battle.place, result=settled.as_note()))
        return
    earlier = battle.standing_claim
    battle.claim(side, given, confirmed)
    others = voices(play.state, [other for other in battle.present if other != side])
    if not (claim := battle.standing_claim):
        _announce_dispute(play, battle, side, given)
    elif battle.silent:
        play.answer.append(note("report_noted", result=claim.as_note(), others=battle.silent))
        if claim != earlier:
            heard = note("report_heard", player=side, place=battle.place, result=claim.as_note())
            play.tell(heard, *filter(None, others))
            # News would wait for the GM's next mail, and by then the report may stand.
            if GM in others:
                view = {"what": heard, "rulings": battle.rulings()}
                play.reports.append(Report(GM, note("subject_claim", place=battle.place), "mail/gm_claim.txt", view))
    else:
        settle(play, battle, claim)


def _announce_dispute(play: Play, battle: Clash, side: str, given: Order) -> None:
    hearers = [*voices(play.state, battle.present), GM]
    said = [
        note("claim_made" if claim else "claim_denied", player=name, result=claim and claim.as_note())
        for name, claim in battle.claims.items()
    ]
    play.tell(note("battle_disputed", place=battle.place, claims=said), *hearers)
    if given.word == "DISPUTE" and given.values:
        play.tell(note("dispute_remark", player=side, remark=given.values[0]), *hearers)


def take_ruling(play: Play, given: Order) -> None:
    """The map changes only when the round closes, so until then a ruling can be changed."""
    state, side = play.state, given.values[0]
    battle = state.round.battle_of(side)
    if not battle:
        open_rulings = [other.rulings()[0] for other in state.round.battles if not other.result]
        raise Refusal(note("no_battle_theirs", player=side), given.line, open_rulings)
    if rolled := [name for name in battle.players if name in state.round.sequenced and state.bands[name].roster]:
        play.answer.append(note("sequence_stands", players=rolled))
    if battle.result and battle.result.kind == "walkover":
        battle.absent = []
    if given.word == "FORFEIT":
        play.tell(note("battle_forfeited", player=side, place=battle.place), *voices(state, battle.players), GM)
        battle.absent = list(dict.fromkeys([*battle.absent, side]))
        battle.claims, battle.result = {}, None
        post_battle.call_off(play, side)
        settle_if_unopposed(play, battle)
        return
    battle.absent = [name for name in battle.absent if name != side]
    result = Result.model_validate({"kind": _RULED[given.word], "winner": side if given.word == "WINNER" else None})
    settle(play, battle, result, ruled=True)


def settle_if_unopposed(play: Play, battle: Clash) -> None:
    if len(battle.present) == 1:
        settle(play, battle, Result(kind="walkover", winner=battle.present[0]), ruled=True)


def time_out(play: Play, battle: Clash) -> None:
    if battle.standing_claim:
        settle(play, battle, battle.standing_claim)
        return
    battle.overdue = True
    what = note("battle_overdue", place=battle.place, players=battle.present)
    play.tell(what, *voices(play.state, battle.present), GM)


def settle(play: Play, battle: Clash, result: Result, ruled: bool = False) -> None:
    battle.result = result
    what = note("battle_ruled" if ruled else "battle_settled", place=battle.place, result=result.as_note())
    play.tell(what, *voices(play.state, battle.players), *[GM] * ruled)
    for player in (side for side in battle.present if side in play.state.players):
        if result.was_fought:
            post_battle.result_stands(play, player, waits_for_totals=not ruled)
        else:
            post_battle.call_off(play, player)
