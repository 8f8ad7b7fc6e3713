"""The camps: moving in, bases, visits, fees and eviction."""

from collections.abc import Sequence

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId
from pbm.games.ludus.city.modifiers import CAMP_MARKET, context_for
from pbm.games.ludus.city.roster_effects import EFFECTS, EffectContext, VisitingHero, patient_for
from pbm.games.ludus.figures import (
    RollOutcome,
    RosterEffect,
    base_found,
    figures_of,
)
from pbm.games.ludus.state import Band, PendingTrade, Play, State
from pbm.games.mordheim.market import trading

SEARCH_TOKENS = ("bowyer", "smith", "furrier")
EXPLORATION_TOKENS = ("reroll", "nudge")


def base_of(band: Band) -> str | None:
    return base_found(band.base_roll, band.camp) if band.base_roll and band.camp else None


def fee_owed(state: State, band: Band, camp: str = "") -> int:
    """At its own camp, unless another is given."""
    return figures_of(state).sections[camp or band.camp].fee_for(state.rulebook.alignment_of(band.type))


def cheapest_camp(state: State, band: Band, camps: Sequence[str]) -> str:
    return min(camps, key=lambda camp: (fee_owed(state, band, camp), int(camp)))


def fallback_camp(state: State, band: Band) -> str:
    """Where a warband goes if it is evicted."""
    others = [camp for camp in state.camps if camp != band.camp] or [band.camp]
    return band.fallback if band.fallback in others else cheapest_camp(state, band, others)


def roll_base(play: Play, player: PlayerId, occasion: str) -> None:
    band = play.state.bands[player]
    band.base_roll = play.dice.total(f"base/{player}/{occasion}", 2)
    play.log(player, note("log_base_found", roll=band.base_roll, base=base_of(band)))


def camp_action(play: Play, player: PlayerId) -> None:
    trip = play.state.turn.trips[player]
    if trip.path:
        play.state.bands[player].camp = trip.destination
        play.log(player, note("log_settles", camp=trip.destination))
    if trip.path or trip.new_base:
        roll_base(play, player, "settling")
    continue_visits(play, player)


def continue_visits(play: Play, player: PlayerId) -> None:
    """Stops at a visit that the player has to finish, since a sale there may pay for the next one."""
    turn, band = play.state.turn, play.state.bands[player]
    trip = turn.trips[player]
    while trip.visits and player not in turn.dealings:
        visit = trip.visits.pop(0)
        place = figures_of(play.state).places[visit]
        needs_patient = bool(band.roster) and place.takes_hero
        patient = patient_for(context_for(play, player), place, trip) if needs_patient else None
        if needs_patient and not patient:
            play.log(player, note("log_visit_pointless", visit=visit))
        elif band.gold - play.state.reserve_of(player) < place.price:
            play.log(player, note("log_visit_skipped", visit=visit, amount=place.price))
        elif band.roster and visit == CAMP_MARKET:
            open_market(play, player, CAMP_MARKET, note("after_visit", visit=visit))
            play.owed_summary.add(player)
        else:
            _visit(play, player, visit, patient)


def _visit(play: Play, player: PlayerId, visit: str, patient: VisitingHero | None) -> None:
    band, place = play.state.bands[player], figures_of(play.state).places[visit]
    why = note("ledger_visit", visit=visit)
    band.enter(-place.price, why)
    roll = play.dice.total(f"{visit}/{player}/1", place.dice) if place.dice else 0
    outcome = place.outcome(roll)
    effects = _apply(play, band, outcome, why)
    if visit == CAMP_MARKET:
        effects += spend_tokens(band, SEARCH_TOKENS)
    play.log(player, note("log_visit_rolled" if roll else "log_visit", visit=visit, roll=roll, effects=effects))
    _apply_to_roster(play, player, outcome, why, patient)
    if outcome.totals and not band.roster:
        play.state.turn.dealings[player] = PendingTrade(why=note("after_visit", visit=visit))


def open_market(play: Play, player: PlayerId, occasion: str, why: Note) -> None:
    context, band = context_for(play, player, occasion), play.state.bands[player]
    play.log(player, note(f"log_opens_{occasion}", effects=spend_tokens(band, SEARCH_TOKENS)))
    trading.open_market(context, [hero for hero in context.roster.heroes if hero.is_fit])
    play.state.turn.dealings[player] = PendingTrade(why=why)


def spend_tokens(band: Band, tokens: Sequence[str]) -> list[Note]:
    spent = [token for token in band.tokens if token in tokens]
    band.tokens = [token for token in band.tokens if token not in spent]
    return [note(f"token_{token}") for token in spent]


def collect_fee(play: Play, player: PlayerId) -> None:
    band = play.state.bands[player]
    fee = fee_owed(play.state, band)
    if fee <= band.gold:
        band.enter(-fee, note("ledger_fee", camp=band.camp))
        return
    left, band.camp = band.camp, fallback_camp(play.state, band)
    band.grounded = "evicted"
    play.log(player, note("log_evicted", left=left, camp=band.camp, amount=fee))
    roll_base(play, player, "eviction")


def roll_base_effect(play: Play, player: PlayerId) -> None:
    band = play.state.bands[player]
    base = base_of(band)
    assert base, "every warband has a base once the set-up closes"
    roll = play.dice.total(f"base-effect/{player}/1")
    outcome, why = figures_of(play.state).bases[base].outcome(roll), note("ledger_base", base=base)
    play.log(player, note("log_base_effect", base=base, roll=roll, effects=_apply(play, band, outcome, why)))
    _apply_to_roster(play, player, outcome, why)


def _effect_of(state: State, band: Band, outcome: RollOutcome) -> RosterEffect | None:
    return (
        outcome.undead_effect
        if outcome.undead_effect and "undead" in state.rulebook.tags_of(band.type)
        else outcome.effect
    )


def _apply_to_roster(
    play: Play, player: PlayerId, outcome: RollOutcome, why: Note, patient: VisitingHero | None = None
) -> None:
    band = play.state.bands[player]
    if band.roster and (effect := _effect_of(play.state, band, outcome)):
        EFFECTS[effect](EffectContext(context_for(play, player), outcome, why, patient))


def _apply(play: Play, band: Band, outcome: RollOutcome, why: Note) -> list[Note]:
    """The purse, perks and tokens. What touches models is a line to apply on paper, and follows on a roster."""
    effect = _effect_of(play.state, band, outcome)
    effects = [note(f"effect_{effect}")] if effect and not band.roster else []
    if effect == "may_recruit" and band.roster:
        return [note("effect_tent")]
    if effect:
        return effects
    if outcome.gold > 0:
        band.receive(outcome.gold, why)
        effects.append(note("effect_gains", amount=outcome.gold))
    elif outcome.gold < 0:
        effects.append(note("effect_loses", amount=-outcome.gold))
        if unpaid := band.forfeit(-outcome.gold, why):
            effects.append(note("effect_debt", amount=unpaid))
    if outcome.perk:
        band.perk = outcome.perk
        effects.append(note("effect_perk", perk=note(f"perk_{outcome.perk}")))
    if outcome.token:
        band.tokens = list(dict.fromkeys([*band.tokens, outcome.token]))
        effects.append(note(f"token_{outcome.token}"))
    if outcome.immobile:
        band.grounded = band.grounded or "immobile"
        effects.append(note("effect_immobile"))
    return effects or [note("effect_nothing")]
