"""Recruits who come outside the market. An offer that the roster has no room for lapses."""

from collections.abc import Sequence

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.market import recruiting
from pbm.games.mordheim.market.prices import serves_any
from pbm.games.mordheim.tables.names import Named
from pbm.games.mordheim.tables.schemas import Fighter
from pbm.games.mordheim.warband.context import WarbandContext, member_answer
from pbm.games.mordheim.warband.limits import has_room, missing_gear
from pbm.games.mordheim.warband.losses import find_leader
from pbm.games.mordheim.warband.pending import Choice
from pbm.games.mordheim.warband.roster import Gear, Member, new_member, role_of
from pbm.games.mordheim.warband.rules import band_rules
from pbm.games.mordheim.warband.spells import roll_first_spells


def _with_room(context: WarbandContext, fighters: Sequence[Fighter]) -> list[Fighter]:
    return [fighter for fighter in fighters if has_room(context, new_member(fighter, "", role_of(fighter)))]


def offer_unit(context: WarbandContext, role: str, why: Note) -> None:
    """A free hero or henchman of the player's choice, with only his dagger."""
    units = [
        u for u in context.rulebook.units[context.roster.type].values() if u.role == role and "unhired" not in u.traits
    ]
    # One who must pay for a mutation cannot come for nothing.
    units = [unit for unit in units if not missing_gear(context, new_member(unit, "", role_of(unit)))]
    _offer(context, note(f"ask_free_{role}", why=why), _with_room(context, units), why, hired=False, percent=0)


def offer_hireling(context: WarbandContext, why: Note, percent: int = 0, serving: Sequence[str] = ()) -> None:
    """A hired sword for this `percent` of his fee; with `serving`, only one who would serve such warbands."""
    swords = [
        h
        for h in context.rulebook.hirelings.values()
        if h.kind == "sword" and (not serving or serves_any(context.rulebook, h, serving))
    ]
    question = note("ask_cheap_hireling" if percent else "ask_free_hireling", why=why, percent=percent)
    _offer(context, question, _with_room(context, swords), why, hired=True, percent=percent)


def offer_named_hireling(context: WarbandContext, key: str, why: Note) -> None:
    question = note("ask_free_hireling", why=why, percent=0)
    _offer(context, question, _with_room(context, [context.rulebook.hirelings[key]]), why, hired=True, percent=0)


def offer_risen(context: WarbandContext, why: Note) -> None:
    """A zombie, or a skeleton where the list has them."""
    risen = _with_room(
        context, [unit for unit in context.rulebook.units[context.roster.type].values() if "risen" in unit.traits]
    )
    if len(risen) > 1:
        context.ask("gift", note("ask_free_henchman", why=why), risen, risen[0].id, hired=False, percent=0)
    else:
        raise_zombies(context, 1)


def _offer(
    context: WarbandContext, question: Note, fighters: Sequence[Named], why: Note, hired: bool, percent: int
) -> None:
    if fighters:
        context.ask("gift", question, [*fighters, "no"], "no", hired=hired, percent=percent)
    else:
        context.say(note("gift_lapses", why=why))


def answer_free_recruit(context: WarbandContext, choice: Choice, answer: str, name: str = "") -> None:
    if answer == "no":
        return
    rulebook = context.rulebook
    fighter: Fighter = (
        rulebook.hirelings[answer] if choice.details["hired"] else rulebook.units[context.roster.type][answer]
    )
    if not _with_room(context, [fighter]):
        raise Refusal(note("no_room_for", unit=fighter.label))
    price = 0
    if percent := choice.details["percent"]:
        price = (fighter.cost + context.amount(getattr(fighter, "dice", ""), "price")[0]) * percent // 100
        recruiting.pay(context, price, note("ledger_recruit", what=fighter.label))
    member = join(context, fighter, name)
    kind = recruiting.joining(member, fighter) if price else "joins_free"
    context.say(note(kind, name=member.name, unit=fighter.label, amount=price))
    roll_first_spells(context, member)


def join(context: WarbandContext, fighter: Fighter, name: str = "") -> Member:
    """One model, at no charge. One who gains no experience and carries nothing joins others of his kind."""
    for group in context.roster.of_role("group"):
        alike = group.unit == fighter.id and not (fighter.race or group.gear) and group.is_fit
        if alike and group.count < context.rulebook.tables.largest_group:
            group.count += 1
            return group
    member = context.roster.add(new_member(fighter, name or fighter.label["en"], role_of(fighter)))
    find_leader(context)
    return member


def raise_zombies(context: WarbandContext, count: int) -> None:
    zombie = context.rulebook.units[context.roster.type].get("zombie")
    for _ in range(count):
        if zombie and _with_room(context, [zombie]):
            context.say(note("joins_free", name=join(context, zombie).name, unit=zombie.label))
        elif zombie:
            context.say(note("no_room_for", unit=zombie.label))


def offer_awakening(context: WarbandContext, slain: Member) -> None:
    """An enemy hero may rise with his profile, his weapons and his armour."""
    rulebook, roster = context.rulebook, context.roster
    for rule in band_rules(rulebook, roster, "raises", (member for member in roster.members if member.is_fit)):
        if (unit := rulebook.units[roster.type].get(rule.raises)) and _with_room(context, [unit]):
            risen = new_member(unit, slain.name, "group")
            risen.profile = dict(slain.profile)
            risen.gear = [Gear(item=piece.item) for piece in slain.gear if rulebook.item(piece.item).is_arms]
            question = note("ask_awaken", name=slain.name)
            context.ask("awaken", question, ["yes", "no"], "yes", risen=risen.model_dump(mode="json"))
            return


def answer_awakening(context: WarbandContext, choice: Choice, answer: str) -> None:
    risen = Member.model_validate(choice.details["risen"])
    unit = context.roster.fighter(context.rulebook, risen)
    if answer == "yes" and _with_room(context, [unit]):
        context.say(note("joins_free", name=context.roster.add(risen).name, unit=unit.label))
    elif answer == "yes":
        context.say(note("no_room_for", unit=unit.label))


def offer_reinforcement(context: WarbandContext, groups: Sequence[Member], why: Note, free: bool) -> None:
    """One more model for one of these groups. His gear is paid for even if he is `free`."""
    roomy = [g for g in groups if g.count < context.rulebook.tables.largest_group]
    if roomy := [group for group in roomy if has_room(context, group.model_copy(update={"count": 1, "key": 0}))]:
        costs = [
            note(
                "cost_of",
                name=group.name,
                amount=recruiting.reinforcement_cost(context, group, context.modifiers, free),
            )
            for group in roomy
        ]
        question = note("ask_reinforcement", why=why, costs=costs)
        context.ask("reinforcement", question, [*map(member_answer, roomy), "no"], "no", free=free)


def answer_reinforcement(context: WarbandContext, choice: Choice, answer: str) -> None:
    if answer != "no" and (group := context.roster.member(int(answer))) and group.role == "group":
        recruiting.reinforce(context, group, 1, context.modifiers, choice.details["free"])
