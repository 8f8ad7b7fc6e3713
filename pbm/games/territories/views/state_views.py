"""Warbands, battles and rounds, as mails and documents show them. No sealed order appears here."""

from pbm.engine.notes import Note, note
from pbm.engine.orders import order
from pbm.engine.protocol import PlayerId, View
from pbm.games.mordheim.roster_io.roster_views import battle_roster, roster_view
from pbm.games.mordheim.warband.limits import breaches
from pbm.games.territories.rules import scoring
from pbm.games.territories.rules.encounters import invaders
from pbm.games.territories.state import State, TerritoryBattle, Trip
from pbm.games.territories.warbands import enrolment
from pbm.games.territories.warbands.context import NO_MODIFIERS


def warband(state: State, name: PlayerId) -> View:
    band = state.bands[name]
    public = {"name", "type", "rating", "shards", "heroes", "debt", "field", "start", "allies", "scores", "rover"}
    return {
        **band.model_dump(include=public),
        "player": name,
        "index": state.seating.index(name),
        "gold": band.gold,
        "points": band.points,
        "extra_points": band.extra_points,
        "income": state.income(name),
        "territories": state.territories(name),
        "kept": bool(band.roster),
        "missing": enrolment.outstanding(band),
        "applied": bool(band.application),
    }


def accounts(state: State, player: PlayerId) -> View:
    band = state.bands[player]
    fields = [
        {"place": field, "terrain": state.land.terrain[field], "points": state.land.points(field, band.type)}
        for field in state.territories(player)
    ]
    books = {"opening_gold": band.opening_gold, "ledger": band.ledger, "log": state.round.log.get(player, [])}
    return {**warband(state, player), **books, "fields": fields}


def roster(state: State, side: str, for_battle: bool = False) -> View | None:
    kept = state.bands[side].roster if side in state.bands else None
    if not kept:
        return None
    faults = [one.what for one in breaches(state.rulebook, kept, NO_MODIFIERS)]
    return {**(battle_roster if for_battle else roster_view)(state.rulebook, kept), "faults": faults}


def standings(state: State) -> list[View]:
    ranking_keys = {player: scoring.ranking_key(state, player) for player in state.playing or state.players}
    return [
        {**warband(state, player), "place": 1 + sum(other > ranking_keys[player] for other in ranking_keys.values())}
        for player in sorted(ranking_keys, key=ranking_keys.__getitem__, reverse=True)
    ]


def battle_view(state: State, battle: TerritoryBattle) -> View:
    said = [note(f"kind_{battle.kind}"), note("in_town" if battle.is_in_the_city else "out_of_town")]
    kind = "scenario_is" if battle.scenario_is_chosen else "scenario_drawn"
    said.append(note(kind, scenario=battle.scenario) if battle.scenario else note("scenario_free"))
    said += [note("scenario_others", others=battle.others)] if battle.others and not battle.scenario_is_chosen else []
    said += [note("is_fortified", player=battle.fortified)] if battle.fortified else []
    for side in (side for side in battle.players if side not in state.players):
        runner = state.runner_of(side)
        said.append(note("run_by_player" if runner else "run_by_gm", name=side, player=runner))
    return {
        **battle.model_dump(include={"place", "players", "scenario", "fortified"}),
        "terms": said,
        "result": battle.result.as_note() if battle.result else None,
        "sides": [warband(state, side) for side in battle.players if side in state.bands],
        "unmanned": [side for side in battle.players if side not in state.bands and not state.runner_of(side)],
    }


def round_story(state: State) -> View:
    """Of a round whose moves have locked."""
    now = state.round
    return {
        "turn": now.number,
        "trips": [
            {"player": name, "absent": trip.absent, "story": _trip_story(trip, now.retreats.get(name))}
            for name, trip in now.trips.items()
        ],
        "threats": [
            {"place": field, "owner": state.owners[field], "invaders": invaders(state, field)}
            for field in threatened(state)
        ],
        "battles": [battle_view(state, battle) for battle in now.battles],
        "winners": scoring.winners(state),
        "standings": standings(state),
    }


def _trip_story(trip: Trip, retreat: Note | None) -> list[Note]:
    if not trip.arrival:
        kind = "trip_off_map"
    elif trip.intercepted or trip.absent:
        kind = "trip_absent" if trip.absent else "trip_intercepted"
    else:
        kind = "trip_stays" if trip.origin == trip.arrival else "trip_steps" if trip.origin else "trip_returns"
    defence = [note("trip_defends", place=trip.defended)] if trip.defended else []
    return [note(kind, left=trip.origin, place=trip.arrival), *defence, *([retreat] if retreat else [])]


def threatened(state: State) -> list[str]:
    return [field for field in state.land.fields if invaders(state, field)] if state.phase == "defence" else []


def concerns(state: State) -> list[Note]:
    """What the GM may want to put right, though no wait is open for it."""
    found = list(state.round.odd_totals.values())
    for player, band in state.players.items():
        if lacking := enrolment.outstanding(band):
            found.append(note("concern_missing", player=player, fields=lacking))
        if player in state.round.unreported:
            example = order("SET", player, "gold", band.gold)
            found.append(
                note("concern_casualties" if band.roster else "concern_totals", player=player, example=example)
            )
        if band.first_round and not band.field:
            example = order("SET", player, "start", band.start)
            found.append(note("concern_off_map", player=player, place=band.start, example=example))
    return found


def status(state: State) -> View:
    shown = ("gold", "shards", "rating", "points", "field", "territories", "scores", "allies", "debt")
    bands = {name: warband(state, name) for name in state.bands}
    return {
        "players": {name: {key: bands[name][key] for key in shown} for name in state.players},
        "rovers": {
            name: {key: band[key] for key in ("field", "territories")} for name, band in bands.items() if band["rover"]
        },
        "battles": [
            battle.model_dump(include={"place", "players", "fortified", "kind"})
            | {"date": None, "scenario": battle.scenario and battle.scenario["en"]}
            for battle in state.round.battles
            if not battle.result
        ],
        "threatened": threatened(state),
        "winners": scoring.winners(state),
    }
