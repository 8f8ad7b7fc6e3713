"""What a location of the exploration chart gives."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbm.engine.notes import Note, note
from pbm.games.mordheim.market import free_recruits
from pbm.games.mordheim.post_battle.experience import gain_experience
from pbm.games.mordheim.tables.amounts import most_of
from pbm.games.mordheim.tables.figures import tags_of
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import Named, times
from pbm.games.mordheim.tables.schemas import Find, Location
from pbm.games.mordheim.warband.context import WarbandContext, member_answer
from pbm.games.mordheim.warband.losses import remove
from pbm.games.mordheim.warband.pending import Choice
from pbm.games.mordheim.warband.roster import Gear, Member

# The locations whose question has a phrase of its own.
_WORDED = ("11", "5555", "22222", "33333", "111111", "555555")


@dataclass(frozen=True)
class _Visit:
    """A hero is lost on a d6 up to `lost_on`, whatever the location's own table says."""

    location: Location
    most_gold: bool
    most_shards: bool = False
    lost_on: int = 0
    hero: Member | None = None

    @property
    def why(self) -> Note:
        return note("as_written", text=self.location.label)


def visit(desk: WarbandContext, key: str, heroes: Sequence[Member], terms: Modifiers, swapped: bool) -> None:
    tags, swap = tags_of(desk.roster.type), terms.swaps[0] if swapped else None
    location = desk.book.tables.locations[swap.location if swap else key]
    desk.say(note("location_found", location=location.label, dice=location.id))
    _search(desk, _Visit(location, terms.most_gold), location.finds)
    for item in desk.book.items.values():
        if terms.special_items and item.found_at == location.id and item.id not in desk.unique_found:
            desk.unique_found.append(item.id)
            stow(desk, item.id)
    if not location.ask or not tags.isdisjoint(location.never_asked):
        return
    toughest = sorted(heroes, key=lambda hero: -hero.stat("T"))
    answers: list[Named | str] = ["yes"] if location.ask == "yes" else [*map(member_answer, toughest)]
    first = "yes" if location.ask == "yes" else str(toughest[0].key) if toughest else "no"
    desk.ask(
        "location",
        note(f"ask_location_{location.id}" if location.id in _WORDED else "ask_location", location=location.label)
        if not swap
        else note("ask_swapped_location", location=location.label, lost_on=swap.lost_on),
        [*answers, "no"],
        first if location.accepts else "no",
        location=location.id,
        most_gold=terms.most_gold,
        most_shards=bool(swap and not tags.isdisjoint(swap.most_shards_for)),
        lost_on=swap.lost_on if swap else 0,
    )


def settle_location(desk: WarbandContext, choice: Choice, answer: str) -> None:
    details = dict(choice.details)
    location = desk.book.tables.locations[details.pop("location")]
    hero = desk.roster.member(int(answer)) if answer.isdecimal() else None
    finds = location.accepted if hero or answer == "yes" else location.declined
    _search(desk, _Visit(location, hero=hero, **details), finds)


def _search(desk: WarbandContext, at: _Visit, finds: Sequence[Find]) -> None:
    finds = [find for find in finds if find.suits(desk.roster.type)]
    test = _test(desk, at) if any(find.test for find in finds) else ""
    die = _roll(desk) if any(find.on for find in finds) else 0
    if at.hero and 0 < die <= at.lost_on:
        finds = [Find(dies=True)]
    for find in finds:
        if (
            find.test in ("", test)
            and (not find.on or die in find.on)
            and (not find.needs or _roll(desk) >= find.needs)
        ):
            _take_riches(desk, at, find)
            _take_company(desk, at, find)
            if at.hero:
                _befall(desk, at.hero, find)


def _roll(desk: WarbandContext) -> int:
    die = desk.roll("location")
    desk.say(note("location_roll", roll=die))
    return die


def _test(desk: WarbandContext, at: _Visit) -> str:
    if not tags_of(desk.roster.type).isdisjoint(at.location.always_pass):
        return "passed"
    by_leader = at.location.test == "leadership"
    hero = desk.roster.leader if by_leader else at.hero
    if not hero:
        return "failed"
    roll, most = desk.roll("location", 2 if by_leader else 1), hero.stat("Ld" if by_leader else "T")
    desk.say(note("test_passed" if roll <= most else "test_failed", name=hero.name, roll=roll, most=most))
    return "passed" if roll <= most else "failed"


def stow(desk: WarbandContext, item: str, count: int = 1, hero: Member | None = None) -> None:
    (hero.gear if hero else desk.roster.stash).extend([Gear(item=item)] * count)
    desk.say(note("item_found", item=times(count, desk.book.item(item).label)))


def _take_riches(desk: WarbandContext, at: _Visit, find: Find) -> None:
    if find.gold:
        gold, faces = desk.amount(find.gold, "location")
        if find.on_double and len(set(faces)) == 1:
            stow(desk, find.on_double)
        else:
            gold = most_of(find.gold) if at.most_gold else gold
            desk.say(note("gold_rolled" if faces and not at.most_gold else "gold_found", amount=gold, faces=faces))
            desk.band.receive(gold, at.why)
        if find.on_one and faces == [1]:
            stow(desk, find.on_one)
    if find.shards:
        shards = most_of(find.shards) if at.most_shards else desk.amount(find.shards, "location")[0]
        desk.band.shards += shards
        desk.say(note("shards_found", shards=shards))
    if find.item:
        stow(desk, find.item, desk.amount(find.count, "location")[0], at.hero)
    if find.artefact and (left := [key for key in desk.book.tables.artefacts if key not in desk.unique_found]):
        desk.unique_found.append(desk.pick(left))
        stow(desk, desk.unique_found[-1])
    if find.boon:
        desk.roster.boons = list(dict.fromkeys([*desk.roster.boons, find.boon]))
        desk.say(note("boon_gained", boon=desk.book.label(find.boon)))


def _take_company(desk: WarbandContext, at: _Visit, find: Find) -> None:
    roster = desk.roster
    if roster.leader:
        gain_experience(desk, roster.leader, find.leader_xp)
    if find.shared_xp and (heroes := sorted(roster.heroes, key=lambda hero: hero.xp)):
        each, odd = divmod(desk.amount(find.shared_xp, "location")[0], len(heroes))
        for place, hero in enumerate(heroes):
            gain_experience(desk, hero, each + (place < odd))
    if find.zombies:
        free_recruits.raise_zombies(desk, desk.amount(find.zombies, "location")[0])
    if find.recruit:
        humans = [group for group in roster.of_role("group") if roster.fighter(desk.book, group).race == "human"]
        free_recruits.offer_reinforcement(desk, humans, at.why, free=True)
    if find.hireling:
        free_recruits.offer_hireling(desk, at.why)


def _befall(desk: WarbandContext, hero: Member, find: Find) -> None:
    if find.learns:
        hero.notes.append(find.learns)
        desk.say(note("condition_gained", name=hero.name, condition=desk.book.label(find.learns)))
    if find.raises_limit:
        hero.raised_limits.append(find.raises_limit)
    if find.misses:
        hero.misses += find.misses
        desk.say(note("misses_games", name=hero.name, n=find.misses))
    if find.dies:
        desk.say(note("member_lost", name=hero.name))
        remove(desk, hero)
