"""What a location of the exploration chart gives."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbm.engine.notes import Note, note
from pbm.games.mordheim.market import free_recruits
from pbm.games.mordheim.market.trading import apply_discounts, examined
from pbm.games.mordheim.post_battle import injuries
from pbm.games.mordheim.post_battle.experience import gain_experience
from pbm.games.mordheim.tables.amounts import most_of
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.names import Named, times
from pbm.games.mordheim.tables.schemas import Find, Location
from pbm.games.mordheim.warband.context import WarbandContext, member_answer
from pbm.games.mordheim.warband.losses import kill
from pbm.games.mordheim.warband.pending import Choice
from pbm.games.mordheim.warband.roster import Gear, Member

# The locations whose question has a phrase of its own.
_WORDED = ("11", "5555", "22222", "33333", "111111", "555555")
_WITNESSES_ON = 3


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


def location_at(context: WarbandContext, key: str, modifiers: Modifiers) -> Location | None:
    """A find whose witnesses have warned the country counts as the least one."""
    chart = _chart(context, modifiers.in_the_wilds)
    return chart["11"] if key in chart and chart[key].witnesses in context.roster.boons else chart.get(key)


def _chart(context: WarbandContext, in_the_wilds: bool) -> dict[str, Location]:
    return context.rulebook.tables.wilds if in_the_wilds else context.rulebook.tables.locations


def visit(context: WarbandContext, key: str, heroes: Sequence[Member], modifiers: Modifiers, swapped: bool) -> None:
    tags, swap = context.rulebook.tags_of(context.roster.type), modifiers.swaps[0] if swapped else None
    location = location_at(context, swap.location if swap else key, modifiers)
    assert location, "each set of like faces has a row"
    context.say(note("location_found", location=location.label, dice=location.id))
    _search(context, _Visit(location, modifiers.most_gold), location.finds)
    for item in context.rulebook.items.values():
        if modifiers.special_items and item.found_at == location.id and item.id not in context.unique_found:
            context.unique_found.append(item.id)
            add_found_item(context, item.id)
    has_choice = (
        any(find.suits(context.rulebook.tags_of(context.roster.type)) for find in location.accepted)
        or not location.rule
    )
    if location.rule and (not location.ask or (location.tells_all and not has_choice)):
        context.say(note("as_written", text=location.rule))
    if not location.ask or not tags.isdisjoint(location.never_asked):
        return
    if not has_choice:
        _search(context, _Visit(location, modifiers.most_gold), location.declined)
        return
    toughest = sorted(heroes, key=lambda hero: -hero.stat("T"))
    answers: list[Named | str] = ["yes"] if location.ask == "yes" else [*map(member_answer, toughest)]
    first = "yes" if location.ask == "yes" else str(toughest[0].key) if toughest else "no"
    context.ask(
        "location",
        note("ask_swapped_location", location=location.label, lost_on=swap.lost_on) if swap else _question(location),
        [*answers, "no"],
        first if location.accepts else "no",
        location=location.id,
        in_the_wilds=modifiers.in_the_wilds,
        most_gold=modifiers.most_gold,
        most_shards=bool(swap and not tags.isdisjoint(swap.most_shards_for)),
        lost_on=swap.lost_on if swap else 0,
    )


def _question(location: Location) -> Note:
    if location.rule:
        return note("ask_location_as_written", location=location.label, text=location.rule)
    return note(f"ask_location_{location.id}" if location.id in _WORDED else "ask_location", location=location.label)


def answer_location(context: WarbandContext, choice: Choice, answer: str) -> None:
    details = dict(choice.details)
    location = _chart(context, details.pop("in_the_wilds", False))[details.pop("location")]
    hero = context.roster.member(int(answer)) if answer.isdecimal() else None
    finds = location.accepted if hero or answer == "yes" else location.declined
    _search(context, _Visit(location, hero=hero, **details), finds)
    if location.witnesses and answer == "yes" and _roll(context) <= _WITNESSES_ON:
        _gain_boon(context, location.witnesses)
    apply_discounts(context)


def _search(context: WarbandContext, at: _Visit, finds: Sequence[Find]) -> None:
    finds = [find for find in finds if find.suits(context.rulebook.tags_of(context.roster.type))]
    test = _test(context, at) if any(find.test for find in finds) else ""
    die = _roll(context) if any(find.on for find in finds) else 0
    if at.hero and 0 < die <= at.lost_on:
        finds = [Find(dies=True)]
    for find in finds:
        if (
            find.test in ("", test)
            and (not find.on or die in find.on)
            and (not find.needs or _roll(context) >= find.needs)
        ):
            _take_treasure(context, at, find)
            _take_experience_and_recruits(context, at, find)
            _take_harm_and_cures(context, find)
            if at.hero:
                _apply_to_hero(context, at.hero, find)


def _roll(context: WarbandContext) -> int:
    die = context.roll("location")
    context.say(note("location_roll", roll=die))
    return die


def _test(context: WarbandContext, at: _Visit) -> str:
    if not context.rulebook.tags_of(context.roster.type).isdisjoint(at.location.always_pass):
        return "passed"
    by_leader = at.location.test == "leadership"
    hero = context.roster.leader if by_leader else at.hero
    if not hero:
        return "failed"
    roll, most = context.roll("location", 2 if by_leader else 1), hero.stat("Ld" if by_leader else "T")
    context.say(note("test_passed" if roll <= most else "test_failed", name=hero.name, roll=roll, most=most))
    return "passed" if roll <= most else "failed"


def add_found_item(context: WarbandContext, item: str, count: int = 1, hero: Member | None = None) -> None:
    context.say(note("item_found", item=times(count, context.rulebook.item(item).label)))
    (hero.gear if hero else context.roster.stash).extend([examined(context, Gear(item=item)) for _ in range(count)])


def _take_treasure(context: WarbandContext, at: _Visit, find: Find) -> None:
    if find.gold:
        gold, faces = context.amount(find.gold, "location")
        if find.on_double and len(set(faces)) == 1:
            add_found_item(context, find.on_double)
        else:
            gold = most_of(find.gold) if at.most_gold else gold
            context.say(note("gold_rolled" if faces and not at.most_gold else "gold_found", amount=gold, faces=faces))
            context.band.receive(gold, at.why)
        if find.on_one and faces == [1]:
            add_found_item(context, find.on_one)
    if find.shards:
        shards = most_of(find.shards) if at.most_shards else context.amount(find.shards, "location")[0]
        context.band.shards += shards
        context.say(note("shards_found", shards=shards))
    if find.item:
        add_found_item(context, find.item, context.amount(find.count, "location")[0], at.hero)
    if find.artefact and (
        left := [key for key in context.rulebook.tables.artefacts if key not in context.unique_found]
    ):
        context.unique_found.append(context.pick(left))
        add_found_item(context, context.unique_found[-1])
    if find.boon:
        _gain_boon(context, find.boon)


def _gain_boon(context: WarbandContext, key: str) -> None:
    """Food adds up, and nothing else does."""
    if key not in context.roster.boons or context.rulebook.tables.boons[key].sizes:
        context.roster.boons = [*context.roster.boons, key]
    context.say(note("boon_gained", boon=context.rulebook.label(key)))


def _take_harm_and_cures(context: WarbandContext, find: Find) -> None:
    roster, boons = context.roster, context.rulebook.tables.boons
    for member in [member for member in roster.members if find.hurt_on and member.is_fit]:
        faces = context.faces("location", member.count)
        context.say(note("location_hurts", name=member.name, faces=faces, most=find.hurt_on))
        for _ in range(sum(face <= find.hurt_on for face in faces)):
            injuries.injure(context, member)
    for key in [key for key in roster.boons if key in boons and boons[key].curse][: find.lifts_curses]:
        roster.boons = [other for other in roster.boons if other != key]
        context.say(note("curse_lifted", curse=boons[key].label))


def _take_experience_and_recruits(context: WarbandContext, at: _Visit, find: Find) -> None:
    roster = context.roster
    if roster.leader:
        gain_experience(context, roster.leader, find.leader_xp)
    if find.shared_xp and (heroes := sorted(roster.heroes, key=lambda hero: hero.xp)):
        each, odd = divmod(context.amount(find.shared_xp, "location")[0], len(heroes))
        for place, hero in enumerate(heroes):
            gain_experience(context, hero, each + (place < odd))
    if find.zombies:
        free_recruits.raise_zombies(context, context.amount(find.zombies, "location")[0])
    if find.risen:
        free_recruits.offer_risen(context, at.why)
    if find.serves:
        free_recruits.offer_named_hireling(context, find.serves, at.why)
    if find.recruit:
        humans = [group for group in roster.of_role("group") if roster.fighter(context.rulebook, group).race == "human"]
        free_recruits.offer_reinforcement(context, humans, at.why, free=True)
    if find.hireling:
        free_recruits.offer_hireling(context, at.why)


def _apply_to_hero(context: WarbandContext, hero: Member, find: Find) -> None:
    if find.learns:
        hero.notes += (find.learns,)
        context.say(note("condition_gained", name=hero.name, condition=context.rulebook.label(find.learns)))
    if find.raises_limit:
        hero.raised_limits += (find.raises_limit,)
    if find.misses:
        hero.misses += find.misses
        context.say(note("misses_games", name=hero.name, n=find.misses))
    if find.dies:
        context.say(note("member_lost", name=hero.name))
        kill(context, hero)
