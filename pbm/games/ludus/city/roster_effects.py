"""What bases and camp places do to a roster that is kept here."""

from collections.abc import Callable
from dataclasses import dataclass

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import PlayerId, Refusal
from pbm.engine.text import folded_words
from pbm.games.ludus.city.modifiers import preview_context
from pbm.games.ludus.figures import (
    CampPlace,
    RollOutcome,
    RosterEffect,
    figures_of,
)
from pbm.games.ludus.state import Move, State
from pbm.games.mordheim.market import free_recruits, prices
from pbm.games.mordheim.post_battle import injuries
from pbm.games.mordheim.post_battle.locations import add_found_item
from pbm.games.mordheim.tables.names import Index, Named
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.equipment import loose_gear
from pbm.games.mordheim.warband.losses import kill
from pbm.games.mordheim.warband.members import member_and_rest
from pbm.games.mordheim.warband.roster import Member, gear_labels
from pbm.games.mordheim.warband.text_orders import roster_of
from pbm.games.mordheim.warband.warband import Warband

# The rest of this turn, and all of the next.
NEXT_TURN = 2


@dataclass(frozen=True)
class VisitingHero:
    hero: Member
    ailment: str = ""


@dataclass(frozen=True)
class EffectContext:
    context: WarbandContext
    outcome: RollOutcome
    why: Note
    patient: VisitingHero | None = None

    @property
    def hero(self) -> Member:
        assert self.patient, "a place that acts on a hero is skipped if none can go"
        return self.patient.hero

    @property
    def ailment(self) -> str:
        return self.patient.ailment if self.patient else ""


def patients(context: WarbandContext, place: CampPlace) -> list[VisitingHero]:
    """Who could go there. With nobody named, the first goes: the least experienced, for a gamble."""
    heroes = [hero for hero in context.roster.heroes if not hero.captor]
    if not place.heals:
        return [VisitingHero(hero) for hero in sorted(heroes, key=lambda hero: (hero.leader, hero.xp)) if hero.is_fit]
    return [
        VisitingHero(hero, ailment)
        for hero in heroes
        for ailment in injuries.ailments(context, hero)
        if not place.treats or ailment in place.treats
    ]


def patient_for(context: WarbandContext, place: CampPlace, move: Move) -> VisitingHero | None:
    """Never another hero than the one named, as he might die of it."""
    able = patients(context, place)
    return next((one for one in able if move.patient in (0, one.hero.key) and move.ailment in ("", one.ailment)), None)


def recognise_patient(rulebook: Rulebook, band: Warband | None, given: Order) -> Order | None:
    member_and_rest(rulebook, roster_of(band), given.values[-1])
    return given


def name_patient(state: State, player: PlayerId, move: Move, given: Order) -> None:
    context = preview_context(state, player)
    place = next(
        (figures_of(state).places[visit] for visit in move.visits if figures_of(state).places[visit].takes_hero), None
    )
    if not context.band.roster or not place:
        raise Refusal(note("no_visit_for_patient" if context.band.roster else "roster_is_on_paper"), given.line)
    hero, typed = member_and_rest(context.rulebook, context.roster, given.values[0])
    known = context.rulebook.tables.conditions
    found = Index(known.get(key) or Named(id=key, name=key) for key in hero.injuries).find(typed, partly=True)
    move.patient, move.ailment = hero.key, found[0].id if len(found) == 1 else typed if folded_words(typed) else ""
    if not patient_for(context, place, move):
        able = [_described(context, one) for one in patients(context, place)]
        raise Refusal(note("not_a_patient" if able else "nobody_to_send", able=able), given.line)


def _described(context: WarbandContext, patient: VisitingHero) -> Note:
    kind = "patient_with" if patient.ailment else "as_written"
    return note(kind, text=patient.hero.name, ailment=context.rulebook.label(patient.ailment))


def describe_patients(state: State, player: PlayerId, move: Move) -> tuple[list[Note], list[str]]:
    """With the visits that will be skipped, for want of a patient."""
    said, skipped = [], []
    for visit in move.visits if state.bands[player].roster else ():
        if figures_of(state).places[visit].takes_hero:
            context = preview_context(state, player)
            if patient := patient_for(context, figures_of(state).places[visit], move):
                said.append(note("move_patient", visit=visit, patient=_described(context, patient)))
            else:
                said.append(note("warn_no_patient", visit=visit))
                skipped.append(visit)
    return said, skipped


def _dies(at: EffectContext) -> None:
    context, hero = at.context, at.hero
    gear = loose_gear(context.rulebook, hero)
    price = sum(prices.resale(context.rulebook.item(piece.item), piece, context.modifiers) for piece in gear)
    context.say(note("member_lost", name=hero.name))
    if gear:
        context.say(note("sold", item=gear_labels(context.rulebook, gear), amount=price))
    context.band.receive(price, note("ledger_sold", item=gear_labels(context.rulebook, gear)))
    kill(context, hero)


def _rises(at: EffectContext) -> None:
    _dies(at)
    free_recruits.raise_zombies(at.context, 1)


def _cured(at: EffectContext) -> None:
    injuries.cure(at.context, at.hero, at.ailment)


def _other_cured(at: EffectContext) -> None:
    others = injuries.ailments(at.context, at.hero)
    others.remove(at.ailment)
    if others:
        injuries.cure(at.context, at.hero, at.context.pick(others))
    else:
        _not_cured(at)


def _not_cured(at: EffectContext) -> None:
    at.context.say(note("still_ailing", name=at.hero.name, condition=at.context.rulebook.label(at.ailment)))


def _incurable(at: EffectContext) -> None:
    at.hero.incurable += (at.ailment,)
    at.context.say(note("never_cured", name=at.hero.name, condition=at.context.rulebook.label(at.ailment)))


def rest(context: WarbandContext, member: Member) -> None:
    member.resting = NEXT_TURN
    context.say(note("misses_turn", name=member.name))


def _then_rests(first: Callable[[EffectContext], None]) -> Callable[[EffectContext], None]:
    def both(at: EffectContext) -> None:
        first(at)
        rest(at.context, at.hero)

    return both


def _reinforce_lone_model(at: EffectContext) -> None:
    lone = [group for group in at.context.roster.of_role("group") if group.count == 1]
    free_recruits.offer_reinforcement(at.context, lone, at.why, free=False)


def _cheap_hireling(at: EffectContext) -> None:
    free_recruits.offer_hireling(at.context, at.why, percent=50, serving=at.outcome.serving)


EFFECTS: dict[RosterEffect, Callable[[EffectContext], None]] = {
    "hero_joins": lambda at: free_recruits.offer_unit(at.context, "hero", at.why),
    "henchman_joins": lambda at: free_recruits.offer_unit(at.context, "henchman", at.why),
    "hireling_joins": lambda at: free_recruits.offer_hireling(at.context, at.why),
    "barrel_hireling": _cheap_hireling,
    "goat_hireling": _cheap_hireling,
    "undead_rises": lambda at: free_recruits.offer_risen(at.context, at.why),
    "may_recruit": _reinforce_lone_model,
    "holy_water": lambda at: add_found_item(at.context, "blessed-water"),
    "model_injured": lambda at: injuries.injure_at_random(at.context),
    "hero_injured": lambda at: injuries.injure(at.context, at.hero),
    "pit_fight": lambda at: injuries.offer_pit_fight(at.context, at.hero, at.outcome.xp),
    "patient_dies": _dies,
    "patient_rises": _rises,
    "patient_stupid": lambda at: injuries.afflict(at.context, at.hero, "stupidity"),
    "not_cured": _not_cured,
    "other_cured": _other_cured,
    "cured": _cured,
    "incurable": _incurable,
    "not_cured_rests": _then_rests(_not_cured),
    "cured_rests": _then_rests(_cured),
}
