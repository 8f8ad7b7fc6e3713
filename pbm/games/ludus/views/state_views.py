"""What each reader may see of the state. A sealed move appears only in its own player's position."""

from collections.abc import Mapping

from pbm.engine.notes import Note, note
from pbm.engine.orders import order
from pbm.engine.protocol import PlayerId, View
from pbm.games.ludus.city import camps, routes
from pbm.games.ludus.city.control import bonuses, controlled_by, points, points_beyond_rating, winners
from pbm.games.ludus.city.executions import execution_sites
from pbm.games.ludus.city.modifiers import house_modifiers, preview_context
from pbm.games.ludus.city.move_receipt import describe_move
from pbm.games.ludus.city.moves import options_at
from pbm.games.ludus.city.section_summary import section_summary
from pbm.games.ludus.figures import figures_of, is_camp
from pbm.games.ludus.players.enrolment import outstanding
from pbm.games.ludus.state import LudusBattle, State, Text, Trip
from pbm.games.mordheim.campaign.legal_orders import market_text
from pbm.games.mordheim.orders.choices import questions
from pbm.games.mordheim.roster_io.roster_views import battle_roster, roster_view
from pbm.games.mordheim.warband.limits import breaches

# The number of a scenario.
_ENDS_AT_HALF_LOSSES = 22


def warband(state: State, player: PlayerId) -> View:
    band, figures = state.bands[player], figures_of(state)
    base, footholds = camps.base_of(band), band.footholds
    return {
        **{key: getattr(band, key) for key in ("name", "type", "rating", "shards", "heroes")},
        "hirelings": list(band.hirelings),
        "debt": band.debt,
        "camp": band.camp,
        "player": player,
        "index": state.seating.index(player),
        "alignment": state.rulebook.alignment_of(band.type),
        "gold": band.gold,
        "base": base,
        "base_rule": figures.base_rule(base) if base else None,
        "fee": camps.fee_owed(state, band) if band.camp else 0,
        "camp_rule": figures.section_rule(band.camp) if band.camp else None,
        "footholds": [
            {"place": place, "count": footholds[place], "controller": state.control.get(place)}
            for place in state.board.places
            if place in footholds
        ],
        "controls": controlled_by(state, player),
        "bonuses": bonuses(state, player),
        "points": points(state, player),
        "grounded": band.grounded,
        "missing": outstanding(band),
        "kept": bool(band.roster),
        "proposed": bool(band.proposal),
        "mission_points": band.mission_points,
    }


def warbands(state: State) -> dict[PlayerId, View]:
    return {player: warband(state, player) for player in state.bands}


def accounts(state: State, player: PlayerId) -> View:
    band = state.bands[player]
    return {"opening_gold": band.opening_gold, "ledger": band.ledger, "log": state.turn.log.get(player, [])}


def roster(state: State, player: PlayerId, for_battle: bool = False) -> View | None:
    band = state.bands[player]
    if not band.roster:
        return None
    faults = [
        breach.what
        for breach in breaches(
            state.rulebook, band.roster, house_modifiers(state.rulebook, band.type, figures_of(state))
        )
    ]
    return {**(battle_roster if for_battle else roster_view)(state.rulebook, band.roster), "faults": faults}


def business(state: State, player: PlayerId) -> View:
    """What a warband may decide now: its choices, its market, and shopping that waits for one."""
    band, pending = state.bands[player], state.turn.dealings.get(player)
    holds_captive = any(choice.kind == "captive" for choice in band.choices)
    places = execution_sites(state, player) if holds_captive else []
    hero, members = (band.roster.leader, band.roster.members) if band.roster else (None, [])
    is_asked = band.choices or any(member.owed_skills for member in members)
    asked = questions(preview_context(state, player)) if is_asked else []
    return {
        "questions": asked + ([note("may_execute", places=places)] if places else []),
        "market": market_text(preview_context(state, player), band.market) if band.market and pending else [],
        "queued": [one for one in state.turn.shopping.get(player, []) if one.word != "DONE"],
        "hero": hero.name if hero else "Hans",
    }


def mission(state: State) -> View | None:
    if not state.mission:
        return None
    extra = [note("mission_section", place=place, points=n) for place, n in state.mission.points.items()]
    worded = {"title": _in_each_language(state.mission.title), "text": _in_each_language(state.mission.text)}
    return {**state.mission.model_dump(), **worded, "points": extra, "turns": state.last_turn}


def _in_each_language(text: Text) -> str | dict[str, str]:
    """A reader whose language is left out gets the English, or else the first."""
    if isinstance(text, str):
        return " ".join(text.split())
    return {language: " ".join(one.split()) for language, one in {"en": next(iter(text.values())), **text}.items()}


def standings(state: State, bands: Mapping[PlayerId, View]) -> list[View]:
    """Equal points share a place."""
    rows = sorted((bands[player] for player in (state.playing or state.bands)), key=lambda row: -row["points"])
    scores = [row["points"] for row in rows]
    return [
        {**row, "place": 1 + scores.index(row["points"]), "points_from": points_beyond_rating(state, row["player"])}
        for row in rows
    ]


def position(state: State, player: PlayerId) -> View:
    phase = state.phase if state.bands[player].first_turn else "setup"
    view: View = {"phase": phase, "turn": state.turn.number, "band": warband(state, player)}
    view |= {"business": business(state, player), "mission": mission(state), "budget": state.rules.starting_gold}
    if phase == "setup":
        view["camps"] = [
            note("section_bonus", place=camp, bonus=figures_of(state).section_rule(camp)) for camp in state.camps
        ]
    elif state.phase == "move":
        move = state.turn.moves.get(player)
        paths = routes.cheapest_paths(state, player)
        view |= {
            "weather": weather(state),
            "move": describe_move(state, player, move) if move else [],
            "destinations": [_destination(state, player, path) for path in paths.values()],
            "places": [
                _place(state, name)
                for name, place in figures_of(state).places.items()
                if place.is_in(state.bands[player].camp)
            ],
            "example": next((options_at(state, player, end)[0] for end in paths if not is_camp(end)), None),
            "long_example": next(
                (
                    (order("ENTRANCE", path[0]), order("ROUTE", *path[1:]), order("ACTION", "control"))
                    for end, path in sorted(paths.items(), key=lambda way: -len(way[1]))
                    if len(path) > 1 and not is_camp(end)
                ),
                None,
            ),
        }
    return view


def weather(state: State) -> Note:
    return note("weather_is", weather=state.turn.weather, effect=figures_of(state).weather_rule(state.turn.weather))


def event(state: State) -> View | None:
    key = state.turn.event
    if not key:
        return None
    reporting = (
        note(f"event_{key}_report")
        if figures_of(state).events[key].reported and not figures_of(state).events[key].rule
        else None
    )
    return {
        "id": key,
        "rule": figures_of(state).event_rule(key),
        "profile": figures_of(state).events[key].profile.split(),
        "reporting": reporting,
    }


def _battle(state: State, battle: LudusBattle, bands: Mapping[PlayerId, View]) -> View:
    scenario = battle.scenario
    choices = note("scenario_list", choices=scenario.choices) if scenario.choices else note("scenario_multiplayer")
    said = [note(f"scenario_by_{scenario.why}", player=scenario.chooser, choices=choices, forced=scenario.choices)]
    if battle.chosen:
        said = [note("scenario_chosen", scenario=battle.chosen)]
    if scenario.claimant and battle.chosen != str(scenario.claim):
        said.append(note("scenario_claim", player=scenario.claimant, scenario=scenario.claim))
    if scenario.choices == (_ENDS_AT_HALF_LOSSES,):
        said.append(note("scenario_ends_at_half"))
    return {
        "place": battle.place,
        "players": battle.players,
        "scenario": said,
        "choices": scenario.choices,
        "claim": scenario.claim,
        "chosen": battle.scenario_played,
        "has_event": battle.has_event,
        "result": battle.result.as_note() if battle.result else None,
        "sides": [
            {**bands[player], "footholds_here": state.bands[player].footholds_at(battle.place)}
            for player in battle.players
        ],
    }


def turn_summary(state: State, bands: Mapping[PlayerId, View]) -> View:
    """The public story of a turn whose moves have locked."""
    turn = state.turn
    return {
        "turn": turn.number,
        "weather": weather(state),
        "event": event(state),
        "offer": turn.offer,
        "trips": [
            {"player": player, "silent": trip.silent, "story": _story(trip, fought=bool(turn.battle_of(player)))}
            for player, trip in turn.trips.items()
        ],
        "battles": [_battle(state, battle, bands) for battle in turn.battles],
        "winners": winners(state),
    }


def concerns(state: State) -> list[Note]:
    """What the GM may have to put right, though no wait is open for it."""
    found = list(state.turn.odd_totals.values())
    for player, band in state.bands.items():
        if outstanding(band):
            found.append(note("concern_missing", player=player, fields=outstanding(band)))
        if player in state.turn.unreported:
            found.append(note("concern_casualties", player=player))
        if band.lacked_heir:
            found.append(note("concern_heir", player=player))
        if band.debt and band.turns_in_debt > 1:
            cleared = order("SET", player, "debt", 0)
            found.append(
                note(
                    "concern_debt_roster" if band.roster else "concern_debt",
                    player=player,
                    amount=band.debt,
                    example=cleared,
                )
            )
        if player in state.turn.missed_totals:
            found.append(note("concern_totals", player=player, example=order("SET", player, "gold", band.gold)))
    return found


def status(state: State) -> View:
    return {
        "players": {
            player: {
                "gold": band.gold,
                "shards": band.shards,
                "rating": band.rating,
                "points": points(state, player),
                "camp": band.camp or None,
                "footholds": ({band.camp: 1} if band.camp else {}) | band.footholds,
                "debt": band.debt,
            }
            for player, band in state.bands.items()
        },
        "battles": [
            {
                "place": battle.place,
                "players": battle.players,
                "chooser": battle.scenario.chooser,
                "date": None,
                "scenario": int(played) if (played := battle.scenario_played).isdecimal() else played or None,
            }
            for battle in state.turn.battles
            if not battle.result
        ],
        "winners": winners(state),
    }


def _story(trip: Trip, fought: bool) -> Note:
    if not trip.path:
        return note("trip_silent" if trip.silent else "trip_home")
    ending = "battle" if fought else trip.action or "none"
    way = [trip.origin, *trip.path[:-1]]
    return note("trip_halted" if trip.halted else "trip_made", way=way, place=trip.destination, ending=ending)


def _destination(state: State, player: PlayerId, path: list[str]) -> View:
    end = path[-1]
    return {
        "place": end,
        "is_camp": is_camp(end),
        "gives": section_summary(state, player, end),
        "toll": sum(toll.amount for toll in routes.gate_tolls(state, player, path)),
        "bridge": bool(routes.toll_bridge(state, player, path)),
        "fee": camps.fee_owed(state, state.bands[player], end) if is_camp(end) else 0,
        "actions": routes.legal_actions(state, player, end),
    }


def _place(state: State, name: str) -> View:
    return {
        "id": name,
        "price": figures_of(state).places[name].price,
        "special": figures_of(state).places[name].special,
    }
