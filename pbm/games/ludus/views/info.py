"""The answers to INFO, PRICES and ROSTER. They read no move, and no event before the moves have locked."""

from collections.abc import Iterator

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Names, PlayerId, Viewer
from pbm.games.ludus.city import routes
from pbm.games.ludus.city.modifiers import preview_context
from pbm.games.ludus.figures import (
    RollOutcome,
    figures_of,
    is_camp,
)
from pbm.games.ludus.state import State
from pbm.games.ludus.views import state_views
from pbm.games.ludus.views.site import public_site
from pbm.games.mordheim.campaign import info as common
from pbm.games.mordheim.market.price_list import Customer, price_list

_RULES = (
    *("control", "explore", "trade", "camp", "base", "battle", "tolls"),
    *("points", "weather", "event", "scenario", *common.RULES),
)
_EXPLAINED_WORDS = {"STAY": "rule_stay", "REBASE": "rule_rebase", "ACTION": "rule_actions"}


def names(state: State, viewer: Viewer) -> Names:
    return {
        "place": dict.fromkeys(figures_of(state).places, ()),
        "base": dict.fromkeys(figures_of(state).bases, ()),
        "rule": dict.fromkeys(_RULES, ()),
        **common.names(state, viewer),
        **{domain: figures_of(state).names[domain] for domain in ("weather", "event")},
        "scenario": dict.fromkeys((str(n) for numbers in figures_of(state).scenarios.values() for n in numbers), ()),
    }


def about(state: State, viewer: Viewer, domain: str, key: str) -> list[Note]:
    player = viewer if viewer in state.bands else None
    match domain:
        case "section":
            return list(_section(state, player, key))
        case "place":
            return list(_camp_place(state, key))
        case "base":
            return [
                note(
                    "info_base",
                    base=key,
                    rolls=figures_of(state).bases[key].found_on,
                    rule=figures_of(state).base_rule(key),
                )
            ]
        case "weather":
            return [note("weather_is", weather=key, effect=figures_of(state).weather_rule(key))]
        case "event":
            return list(_event(state, key))
        case "scenario":
            when = [
                note(f"info_scenario_{when}")
                for when, numbers in figures_of(state).scenarios.items()
                if int(key) in numbers
            ]
            return [note("info_scenario", scenario=key, when=when), note("info_see_rulebook")]
        case "rule" if key not in common.RULES:
            return list(_rule(state, player, key))
        case "word" if key in _EXPLAINED_WORDS:
            return [note(_EXPLAINED_WORDS[key])]
        case "contents":
            return [note("info_contents", rules=_RULES)]
        case "player":
            return common.public_roster(key, public_site(state, lambda _: ()).players.get(key))
        case "prices":
            customer = _customer(state, player)
            is_between_markets = customer.type and not (customer.at_market or customer.is_new)
            return [*price_list(customer), *([note("prices_elsewhere")] if is_between_markets else [])]
    return common.about(_customer(state, player), domain, key)


def _customer(state: State, player: PlayerId | None) -> Customer:
    if not player:
        return Customer(state.rulebook)
    return Customer.of(
        preview_context(state, player), player in state.turn.dealings, not state.bands[player].first_turn
    )


def _section(state: State, player: PlayerId | None, key: str) -> Iterator[Note]:
    yield note("info_camp" if is_camp(key) else "info_section", place=key, rule=figures_of(state).section_rule(key))
    if state.mission and (extra := state.mission.points.get(key)):
        yield note("info_mission_points", extra=extra)
    if figures_of(state).sections[key].scenario:
        yield note("info_own_scenario", scenario=figures_of(state).sections[key].scenario)
    if is_camp(key):
        yield note(
            "info_camp_places", places=[name for name, place in figures_of(state).places.items() if place.is_in(key)]
        )
        if residents := [name for name, band in state.bands.items() if band.camp == key]:
            yield note("info_residents", players=residents)
    else:
        held = {name: band.footholds[key] for name, band in state.bands.items() if band.footholds.get(key)}
        controller = state.control.get(key)
        yield note("info_controller", player=controller) if controller else note("info_no_controller")
        if held:
            yield note("info_footholds", held=[f"{name} {count}" for name, count in held.items()])
    yield note("info_neighbours", places=state.board.neighbours(key))
    if player and state.phase == "move" and state.bands[player].first_turn and key != state.bands[player].camp:
        yield from _way(state, player, key)


def _way(state: State, player: PlayerId, key: str) -> Iterator[Note]:
    band, path = state.bands[player], routes.cheapest_paths(state, player).get(key)
    if not path:
        why = f"cannot_move_{band.grounded}" if band.grounded else "info_out_of_reach"
        yield note("first_turn_limit" if state.is_first_turn(player) and not band.grounded else why)
        return
    tolls = [
        note("info_toll", amount=toll.amount, player=toll.collector, place=toll.place)
        for toll in routes.gate_tolls(state, player, path)
    ]
    if bridge := routes.toll_bridge(state, player, path):
        tolls.append(
            note(
                "info_toll_rolled",
                dice=figures_of(state).sections[bridge].toll_dice,
                player=state.collectors[bridge],
                place=bridge,
            )
        )
    yield note("info_way" if tolls else "info_way_free", way=[band.camp, *path], tolls=tolls)
    if is_camp(key):
        yield note(
            "info_your_camp_fee", fee=figures_of(state).sections[key].fee_for(state.rulebook.alignment_of(band.type))
        )
    else:
        yield note("info_actions", actions=routes.legal_actions(state, player, key))


def _camp_place(state: State, key: str) -> Iterator[Note]:
    place = figures_of(state).places[key]
    camps = [camp for camp in place.camps if camp in state.board.places]
    facts = [note("info_visit_price", price=place.price) if place.price else note("info_visit_free")]
    facts += [note("info_visit_camps", camps=camps)] if camps else []
    facts += [note("info_visit_special")] if place.special else []
    facts += [note("info_visit_heals" if place.heals else "info_visit_hero")] if place.takes_hero else []
    if place.treats:
        facts.append(note("info_visit_treats", injuries=[state.rulebook.label(injury) for injury in place.treats]))
    yield note("info_visit", place=key, facts=facts)
    if not place.dice:
        yield from _effects(place.outcomes[0])
        return
    yield note("info_visit_roll", dice=place.dice)
    yield from (common.on_rolls(outcome.on, _effects(outcome)) for outcome in place.outcomes)


def _effects(outcome: RollOutcome) -> list[Note]:
    """What an outcome is, without the instructions that follow it for a warband on paper."""
    said = [note("effect_gains" if outcome.gold > 0 else "effect_loses", amount=abs(outcome.gold))] * bool(outcome.gold)
    if outcome.effect:
        has_instructions = outcome.effect in (
            "hero_joins",
            "henchman_joins",
            "hireling_joins",
            "hero_injured",
            "patient_dies",
        )
        said.append(note(f"{'info' if has_instructions else 'effect'}_{outcome.effect}"))
    said += [note(f"token_{outcome.token}")] if outcome.token else []
    return said or [note("effect_nothing")]


def _event(state: State, key: str) -> Iterator[Note]:
    yield note("info_event", event=key, rule=figures_of(state).event_rule(key))
    if profile := figures_of(state).events[key].profile.split():
        yield note("info_sentence", what=common.profile_of(profile))


def _rule(state: State, player: PlayerId | None, key: str) -> Iterator[Note]:
    gate, bridge = (
        max(getattr(one, field) for one in figures_of(state).sections.values()) for field in ("toll", "toll_dice")
    )
    yield note(
        f"rule_{key}",
        points=figures_of(state).points_per_section,
        toll=gate,
        dice=bridge,
        **figures_of(state).scenarios,
    )
    match key:
        case "control":
            yield note(f"rule_control_ties_{'rating' if state.rules.control_ties == 'rating' else 'nobody'}")
        case "trade":
            yield note("effect_trade")
        case "camp":
            yield from (
                note("info_entry", what=note("section_bonus", place=c, bonus=figures_of(state).section_rule(c)))
                for c in state.camps
            )
        case "base":
            yield from (
                note("info_entry", what=about(state, player, "base", base)[0]) for base in figures_of(state).bases
            )
        case "weather" if state.phase in ("move", "resolution"):
            yield state_views.weather(state)
        case "event" if state.phase == "resolution" and state.turn.event:
            yield from _event(state, state.turn.event)
