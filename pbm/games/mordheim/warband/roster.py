"""A roster as it is stored: its members, their gear, and the stash."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count, product
from string import ascii_uppercase
from typing import Literal

from pydantic import BaseModel

from pbm.engine.notes import note
from pbm.engine.protocol import Refusal
from pbm.engine.text import folded_words
from pbm.games.mordheim.tables.figures import FrozenModel
from pbm.games.mordheim.tables.names import STATS, Index, Label, Named, times
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.tables.schemas import Fighter, Hireling, Unit

Role = Literal["hero", "group", "hireling"]
DAGGER = "dagger"
UNLISTED = "unlisted"
LONGEST_NAME = 40


class UnknownMember(Refusal):
    """An order names somebody who is not on the roster."""


class Gear(FrozenModel):
    """`item` is an id, or free text. What was found or given has no price `paid`."""

    item: str
    paid: int | None = None


class Member(BaseModel):
    """A hero, a hireling or a group. A group's experience and `gear` are those of each model.

    `unit` names a hireling if it is `hired`, as the priests among the heroes are. `misses` counts battles, and
    `resting` turns, this one included. `sick` models of a group miss this turn, and `sick_next` the next.
    A `unit` that is in no list is free text. A spell that was learnt twice is in `spells` twice.
    A successor has the `lores` of the leader before him, and `may_swap_advance` for one of their spells.
    What seldom changes is in tuples, which all copies of a member share.
    """

    key: int = 0
    name: str
    role: Role
    unit: str
    hired: bool = False
    leader: bool = False
    count: int = 1
    xp: int = 0
    profile: dict[str, int | str]
    advances: tuple[str, ...] = ()
    raised_limits: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    owed_skills: int = 0
    spells: tuple[str, ...] = ()
    injuries: tuple[str, ...] = ()
    incurable: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    gear: list[Gear] = []
    misses: int = 0
    resting: int = 0
    sick: int = 0
    sick_next: int = 0
    benched: bool = False
    captor: str = ""
    lores: tuple[str, ...] = ()
    may_swap_advance: bool = False
    heirloom: str = ""

    @property
    def is_fit(self) -> bool:
        return not (self.misses or self.resting or self.benched or self.captor)

    def stat(self, name: str) -> int:
        """A characteristic that is rolled at the table counts as a 3."""
        value = self.profile[name]
        return value if isinstance(value, int) else 3

    def mutated_by(self, rulebook: Rulebook, name: str) -> int:
        changes = rulebook.tables.mutation_changes
        return sum(changes[piece.item].get(name, 0) for piece in self.gear if piece.item in changes)

    def shift(self, name: str, by: int) -> None:
        if isinstance(value := self.profile[name], int):
            self.profile[name] = max(0, value + by)


class Roster(BaseModel):
    """`opening` holds each member as the turn found it, so that a sheet can mark what changed."""

    type: str
    members: list[Member] = []
    stash: list[Gear] = []
    boons: list[str] = []
    mourning: bool = False
    last_key: int = 0
    opening: dict[int, str] = {}

    def of_role(self, role: Role) -> list[Member]:
        return [member for member in self.members if member.role == role]

    @property
    def heroes(self) -> list[Member]:
        return self.of_role("hero")

    @property
    def leader(self) -> Member | None:
        return next((member for member in self.members if member.leader), None)

    @property
    def models(self) -> int:
        return sum(member.count for member in self.members)

    @property
    def all_gear(self) -> list[Gear]:
        """The stash's and each member's. A group's pieces are listed once."""
        return [*self.stash, *(piece for member in self.members for piece in member.gear)]

    def member(self, key: int) -> Member | None:
        return next((member for member in self.members if member.key == key), None)

    def fighter(self, rulebook: Rulebook, member: Member) -> Fighter:
        if member.hired:
            return rulebook.hirelings[member.unit]
        return rulebook.units[self.type].get(member.unit) or unlisted_unit(self.type, member)

    def add(self, member: Member) -> Member:
        self.last_key += 1
        member.key, member.name = self.last_key, self.free_name(member.name)
        self.members.append(member)
        return member

    def free_name(self, name: str) -> str:
        """Letters tell namesakes apart, as a number could be taken for a count or a roll."""
        taken = {folded_words(member.name) for member in self.members}
        letters = ("".join(run) for length in count(1) for run in product(ascii_uppercase[1:], repeat=length))
        return (
            name
            if folded_words(name) not in taken
            else next(n for s in letters if folded_words(n := f"{name} {s}") not in taken)
        )

    def matches(self, rulebook: Rulebook, text: str) -> list[Member]:
        """By name, or else by unit."""
        found = by_position(*(member.name for member in self.members)).find(text, partly=True)
        if not found:
            units = ("|".join(self.fighter(rulebook, member).spellings) for member in self.members)
            found = by_position(*units).find(text, partly=True)
        return [self.members[int(entry.id)] for entry in found]

    def named(self, rulebook: Rulebook, text: str) -> Member:
        found = self.matches(rulebook, text)
        if len(found) == 1:
            return found[0]
        if found:
            raise Refusal(note("which_of", typed=text, choices=[member.name for member in found]), kind="ambiguous")
        raise UnknownMember(note("no_such_member", typed=text, names=[m.name for m in self.members]), kind="unreadable")

    def worth(self, rulebook: Rulebook, member: Member) -> int:
        fighter, tables = self.fighter(rulebook, member), rulebook.tables
        if member.role == "hireling" and isinstance(fighter, Hireling):
            return fighter.rating + member.xp
        return member.count * (member.xp + (tables.large_rating if "large" in fighter.traits else tables.rating))

    def rating(self, rulebook: Rulebook) -> int:
        return sum(self.worth(rulebook, member) for member in self.members)

    def limit(self, rulebook: Rulebook, member: Member, stat: str) -> int | None:
        """The racial maximum, unless the list itself starts higher, as a Flagellant's Leadership does."""
        fighter, at = self.fighter(rulebook, member), STATS.index(stat)
        if not (maxima := rulebook.tables.maxima.get(fighter.race)):
            return None
        listed = fighter.profile[at]
        raised = member.raised_limits.count(stat) + member.mutated_by(rulebook, stat)
        return max(maxima[at], listed if isinstance(listed, int) else 0) + raised

    def pass_a_turn(self) -> None:
        for member in self.members:
            member.resting, member.benched = max(0, member.resting - 1), False
            member.sick, member.sick_next = min(member.sick_next, member.count), 0

    def open_turn(self) -> None:
        self.opening = {member.key: member.model_dump_json(exclude_defaults=True) for member in self.members}


@lru_cache(maxsize=1024)
def by_position(*names: str) -> Index[Named]:
    """Each entry's id is its position among the names."""
    return Index(Named(id=str(at), name=name) for at, name in enumerate(names))


def new_member(fighter: Fighter, name: str, role: Role, models: int = 1) -> Member:
    armed = role != "hireling" and not {"unarmed", "no-dagger"} & set(fighter.traits)
    return Member(
        name=name[:LONGEST_NAME],
        role=role,
        unit=fighter.id,
        hired=isinstance(fighter, Hireling),
        count=models,
        xp=fighter.xp,
        profile=dict(zip(STATS, fighter.profile, strict=True)),
        gear=[Gear(item=DAGGER, paid=0)] if armed else [],
    )


def unlisted_unit(warband_type: str, member: Member) -> Unit:
    """A member of a type that no list has: his own profile, no price, and no limits on gear."""
    return Unit(
        id=member.unit,
        name=member.unit,
        type=warband_type,
        role="henchman" if member.role == "group" else "hero",
        cost=0,
        race=UNLISTED,
        profile=tuple(member.profile[stat] for stat in STATS),
        traits=("unhired", "large") if "Large" in member.notes else ("unhired",),
    )


def role_of(fighter: Fighter) -> Role:
    if isinstance(fighter, Hireling):
        return "hero" if fighter.kind == "priest" else "hireling"
    return "group" if getattr(fighter, "role", "") == "henchman" else "hero"


def gear_labels(rulebook: Rulebook, gear: Sequence[Gear]) -> list[Label]:
    items = [piece.item for piece in gear]
    return [times(items.count(item), rulebook.item(item).label) for item in dict.fromkeys(items)]
