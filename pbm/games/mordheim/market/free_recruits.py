"""Recruits who come outside the market. An offer that the roster has no room for lapses."""

from collections.abc import Sequence

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.market import recruiting
from pbm.games.mordheim.market.prices import serves_any
from pbm.games.mordheim.tables.names import Named
from pbm.games.mordheim.tables.schemas import Fighter
from pbm.games.mordheim.warband.context import WarbandContext, member_answer
from pbm.games.mordheim.warband.limits import has_room
from pbm.games.mordheim.warband.losses import find_leader
from pbm.games.mordheim.warband.pending import Choice
from pbm.games.mordheim.warband.roster import Member, new_member, role_of


def _with_room(desk: WarbandContext, fighters: Sequence[Fighter]) -> list[Fighter]:
    return [fighter for fighter in fighters if has_room(desk, new_member(fighter, "", role_of(fighter)))]


def offer_unit(desk: WarbandContext, role: str, why: Note) -> None:
    """A free hero or henchman of the player's choice, with only his dagger."""
    units = [u for u in desk.book.units[desk.roster.type].values() if u.role == role and "unhired" not in u.traits]
    _offer(desk, note(f"ask_free_{role}", why=why), _with_room(desk, units), why, hired=False, percent=0)


def offer_hireling(desk: WarbandContext, why: Note, percent: int = 0, serving: Sequence[str] = ()) -> None:
    """A hired sword for this `percent` of his fee; with `serving`, only one who would serve such warbands."""
    swords = [h for h in desk.book.hirelings.values() if h.kind == "sword" and (not serving or serves_any(h, serving))]
    question = note("ask_cheap_hireling" if percent else "ask_free_hireling", why=why, percent=percent)
    _offer(desk, question, _with_room(desk, swords), why, hired=True, percent=percent)


def offer_risen(desk: WarbandContext, why: Note) -> None:
    """A zombie, or a skeleton where the list has them."""
    risen = _with_room(desk, [unit for unit in desk.book.units[desk.roster.type].values() if "risen" in unit.traits])
    if len(risen) > 1:
        desk.ask("gift", note("ask_free_henchman", why=why), risen, risen[0].id, hired=False, percent=0)
    else:
        raise_zombies(desk, 1)


def _offer(
    desk: WarbandContext, question: Note, fighters: Sequence[Named], why: Note, hired: bool, percent: int
) -> None:
    if fighters:
        desk.ask("gift", question, [*fighters, "no"], "no", hired=hired, percent=percent)
    else:
        desk.say(note("gift_lapses", why=why))


def settle_gift(desk: WarbandContext, choice: Choice, answer: str, name: str = "") -> None:
    if answer == "no":
        return
    book = desk.book
    fighter: Fighter = book.hirelings[answer] if choice.details["hired"] else book.units[desk.roster.type][answer]
    if not _with_room(desk, [fighter]):
        raise Refusal(note("no_room_for", unit=fighter.label))
    price = 0
    if percent := choice.details["percent"]:
        price = (fighter.cost + desk.amount(getattr(fighter, "dice", ""), "price")[0]) * percent // 100
        recruiting.pay(desk, price, note("ledger_recruit", what=fighter.label))
    member = join(desk, fighter, name)
    kind = recruiting.joining(member, fighter) if price else "joins_free"
    desk.say(note(kind, name=member.name, unit=fighter.label, amount=price))


def join(desk: WarbandContext, fighter: Fighter, name: str = "") -> Member:
    """One model, at no charge. One who gains no experience and carries nothing joins others of his kind."""
    for group in desk.roster.of_role("group"):
        alike = group.unit == fighter.id and not (fighter.race or group.gear) and group.is_fit
        if alike and group.count < desk.book.tables.largest_group:
            group.count += 1
            return group
    member = desk.roster.add(new_member(fighter, name or fighter.label["en"], role_of(fighter)))
    find_leader(desk)
    return member


def raise_zombies(desk: WarbandContext, count: int) -> None:
    zombie = desk.book.units[desk.roster.type].get("zombie")
    for _ in range(count):
        if zombie and _with_room(desk, [zombie]):
            desk.say(note("joins_free", name=join(desk, zombie).name, unit=zombie.label))
        elif zombie:
            desk.say(note("no_room_for", unit=zombie.label))


def offer_reinforcement(desk: WarbandContext, groups: Sequence[Member], why: Note, free: bool) -> None:
    """One more model for one of these groups. His gear is paid for even if he is `free`."""
    roomy = [g for g in groups if g.count < desk.book.tables.largest_group]
    if roomy := [group for group in roomy if has_room(desk, group.model_copy(update={"count": 1, "key": 0}))]:
        costs = [
            note("cost_of", name=group.name, amount=recruiting.reinforcement_cost(desk, group, desk.terms, free))
            for group in roomy
        ]
        question = note("ask_reinforcement", why=why, costs=costs)
        desk.ask("reinforcement", question, [*map(member_answer, roomy), "no"], "no", free=free)


def settle_reinforcement(desk: WarbandContext, choice: Choice, answer: str) -> None:
    if answer != "no" and (group := desk.roster.member(int(answer))) and group.role == "group":
        recruiting.reinforce(desk, group, 1, desk.terms, choice.details["free"])
