"""The shapes of the tables in the data files, which describe each field."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from pbm.engine.dice import label_part
from pbm.games.mordheim.tables.figures import Alignment, FrozenModel
from pbm.games.mordheim.tables.names import STATS, Named

DICE = re.compile(r"(?:([1-9][0-9]?)?D([36]))?(?:X([0-9]{1,3}))?\+?([0-9]{1,4})?")


def _dice(text: str) -> str:
    if not DICE.fullmatch(text := text.upper().replace(" ", "").replace("×", "X")):
        raise ValueError("not dice")
    return text


def _stat(text: str) -> str:
    if text not in ("", *STATS):
        raise ValueError("not a characteristic")
    return text


Amount = Annotated[str, BeforeValidator(str), AfterValidator(_dice)]
Stat = Annotated[str, AfterValidator(_stat)]
_WORDS = BeforeValidator(lambda cell: re.findall(r"[\w-]+", cell.lower()) if isinstance(cell, str) else cell)
Tags = Annotated[tuple[str, ...], _WORDS]


class WarbandType(Named):
    """A shipped type has no `name` here, for its names are in the word files."""

    name: str = ""
    alignment: Alignment
    kin: Tags = ()
    most_models: int = Field(default=15, ge=1)
    hires: Tags | None = None
    shuns: Tags = ()
    heir: Annotated[str, AfterValidator(label_part)] = ""
    extra_shards: int = 0
    search_bonus: int = 0

    @field_validator("kin", "hires", "shuns")
    @classmethod
    def _none_is_empty(cls, tags: tuple[str, ...] | None) -> tuple[str, ...] | None:
        """An empty cell changes nothing, so a word must stand for an empty list."""
        return () if tags == ("none",) else tags


class Restricted(FrozenModel):
    only: Tags = ()
    never: Tags = ()

    def suits(self, tags: frozenset[str]) -> bool:
        """`tags` are those of a warband type."""
        return tags.isdisjoint(self.never) and not (self.only and tags.isdisjoint(self.only))


class Explained(Named):
    text: str = ""
    italian_text: str = ""
    polish_text: str = ""

    @property
    def rule(self) -> dict[str, str]:
        """By language. One that is left out gets whichever is given."""
        given = self.text or self.italian_text or self.polish_text
        return {"en": given, "it": self.italian_text or given, "pl": self.polish_text or given} if given else {}


class Item(Explained, Restricted):
    """A row with `times` is a material, and stands for every forgeable weapon made of it.

    It may be used by whoever may use what it `counts_as`. A row that `contains` others is only a name for them.
    """

    cost: int = 0
    dice: Amount = ""
    times: int = 0
    rarity: int = 0
    tags: Tags = ()
    easier_for: Tags = ()
    easier_rarity: int = 0
    found_at: str = ""
    counts_as: str = ""
    contains: Tags = ()
    material: str = ""
    made_from: str = ""

    @property
    def is_mutation(self) -> bool:
        return "mutation" in self.tags

    @property
    def is_arms(self) -> bool:
        """A weapon, or armour that is worn. All else is miscellaneous."""
        return self.is_any(("weapon", "suit", "helmet", "shield"))

    def is_any(self, tags: tuple[str, ...]) -> bool:
        return self.id in tags or any(tag in tags for tag in self.tags)

    def counts_as_any(self, tags: tuple[str, ...]) -> bool:
        return self.counts_as in tags or self.is_any(tags)


class Kit(FrozenModel):
    cost: int
    items: Tags


class EquipmentList(FrozenModel):
    items: Tags = ()
    for_heroes: Tags = ()
    prices: dict[str, int] = {}
    times: dict[str, int] = {}
    kits: tuple[Kit, ...] = ()


class Skill(Named):
    """With no `lists` it is open to every hero. `only` holds units, "leader" or "caster"."""

    lists: Tags = ()
    only: Tags = ()

    @property
    def is_a_hirelings(self) -> bool:
        """Only one whose `skills` name it may take it."""
        return self.lists == ("hirelings",)


class Spell(Named):
    """With no `roll` it is always known, and with no `difficulty` it always succeeds. `only` holds units."""

    lore: str
    roll: int | None = Field(None, ge=1, le=6)
    difficulty: int | None = None
    only: Tags = ()


class Rule(Explained, Restricted):
    """A row of `rules`: whom it is for, and then its effects. Only one with a `text` needs a name."""

    name: str = ""
    units: Tags = ()
    skill: str = ""
    spell: str = ""
    item: str = ""
    boon: str = ""

    # Numbers.
    more_models: int = 0
    count_as_one: bool = False
    places: int = 0
    escorts: Tags = ()
    per_escort: int = 1
    hires_as: str = ""

    # Gear, by id or tag.
    may_use: Tags = ()
    never_uses: Tags = ()
    but: Tags = ()
    must_have: Tags = ()
    carries: dict[str, int] = {}
    mutations: Tags = ()
    later_mutations: int = 0
    list_prices: Tags = ()
    heirloom: bool = False
    on_six_becomes: str = ""

    # Skills, spells and who leads.
    barred_skills: Tags = ()
    lore: str = ""
    successor_lore: str = ""
    succession: int = 0
    rehires_leader: bool = False

    # After a battle.
    no_injury_roll: bool = False
    rerolls_injuries: Tags = ()
    guard: str = ""
    guarded_from: Tags = ()
    raises: str = ""
    fates: Annotated[tuple[Literal["zombie", "sacrifice"], ...], _WORDS] = ()
    barred_fates: Tags = ()
    dies_on_promotion: bool = False
    spare_dice: int = 0
    die_rerolls: int = 0
    die_changes: int = 0

    # At a market.
    searches: Amount = ""
    spare_search_dice: int = 0
    search: int = 0
    search_on: Tags = ()
    search_but: Tags = ()
    eats: Tags = ()
    meal: int = 1


class Fighter(Named):
    """One with no `race` gains no experience. With no `equipment` list he may use anything."""

    cost: int
    upkeep: int = 0
    xp: int = 0
    race: str = ""
    profile: tuple[int | str, ...] = Field(min_length=len(STATS), max_length=len(STATS))
    traits: Tags = ()
    equipment: str = ""
    never_uses: Tags = ()
    skills: Tags = ()
    lores: Tags = ()
    first_spells: int = 1
    special_rules: Tags = ()

    @field_validator("profile", mode="before")
    @classmethod
    def _split(cls, cell: Any) -> Any:
        return [int(value) if value.isdecimal() else value for value in cell.split()] if isinstance(cell, str) else cell


class Unit(Fighter):
    type: str
    role: Literal["leader", "hero", "henchman"]
    least: int = 0
    most: int | None = None
    escorts: Tags = ()
    per_escort: int = 1


class Hireling(Fighter, Restricted):
    """He comes with his `gear`, and one kind of weapon from `weapon_choice`. An id is repeated for each piece."""

    kind: Literal["sword", "priest", "persona"] = "sword"
    dice: Amount = ""
    shards: int = 0
    upkeep_shards: int = 0
    rating: int = 0
    dear_with: str = ""
    dear_upkeep: int = 0
    rival: str = ""
    replaces: str = ""
    gear: Tags = ()
    weapon_choice: Tags = ()

    @property
    def has_unlisted_gear(self) -> bool:
        is_known = self.gear or self.weapon_choice or self.kind == "priest" or "unarmed" in self.traits
        return "more-gear" in self.traits or not is_known


class Advance(FrozenModel):
    on: tuple[int, ...]
    stats: tuple[Stat, ...] = ()
    by_die: bool = False


class UpkeepRoll(FrozenModel):
    """A row of `whims`: what a hireling does after a battle, on a d6 `up_to` this."""

    up_to: int = 6
    leaves: bool = False
    takes_shards: int = 0
    serves_free: bool = False


class InjuryEffect(FrozenModel):
    on: tuple[int, ...] = ()
    lasting: str = ""
    misses: Amount = ""


class Injury(Named, InjuryEffect):
    dies: bool = False
    more: Amount = ""
    robbed: bool = False
    captured: bool = False
    pits: bool = False
    xp: int = 0
    then: tuple[InjuryEffect, ...] = ()


class Condition(Named):
    stat: Stat = ""
    harmful: bool = True
    second_retires: bool = False
    sits_out_on: int = 0
    names_foe: bool = False
    never_uses: Tags = ()


class ExplorationBonus(Named):
    """A row of `boons`: a lasting benefit found by exploring, such as a guide."""

    lasts: Literal["always", "battle", "exploration", "market", "sale"] = "always"
    against: str = ""
    curse: bool = False
    dice: int = 0
    sizes: int = 0
    discount: int = Field(default=0, ge=0, le=100)
    rounds_up: bool = False
    rarity: int = 0
    spare_dice: int = 0
    rerolls: int = 0


class Find(Restricted):
    on: tuple[int, ...] = ()
    needs: int = 0
    test: Literal["", "passed", "failed"] = ""
    gold: Amount = ""
    on_one: str = ""
    on_double: str = ""
    shards: Amount = ""
    item: str = ""
    count: Amount = "1"
    artefact: bool = False
    leader_xp: int = 0
    shared_xp: Amount = ""
    zombies: Amount = ""
    risen: bool = False
    serves: str = ""
    hurt_on: int = 0
    lifts_curses: int = 0
    recruit: bool = False
    hireling: bool = False
    boon: str = ""
    learns: str = ""
    raises_limit: Stat = ""
    misses: int = 0
    dies: bool = False


class Location(Explained):
    witnesses: str = ""
    tells_all: bool = False
    finds: tuple[Find, ...] = ()
    test: Literal["", "leadership", "toughness"] = ""
    always_pass: Tags = ()
    ask: Literal["", "hero", "yes"] = ""
    never_asked: Tags = ()
    accepts: bool = False
    accepted: tuple[Find, ...] = ()
    declined: tuple[Find, ...] = ()


class Tables(FrozenModel):
    least_models: int
    most_heroes: int
    largest_group: int
    carries: dict[str, int]
    rating: int
    large_rating: int
    hero_advances_at: tuple[int, ...] = Field(min_length=1)
    henchman_advances_at: tuple[int, ...] = Field(min_length=1)
    underdog_from: tuple[int, ...]
    hero_advances: tuple[Advance, ...]
    henchman_advances: tuple[Advance, ...]
    common_skills: Tags
    promoted_skill_lists: int
    gold_per_veteran_xp: int
    streetwise_bonus: int
    mutation_changes: dict[str, dict[Stat, int]]
    shard_sizes: tuple[int, ...] = Field(min_length=1)
    shard_prices: tuple[tuple[int, ...], ...] = Field(min_length=1)
    maxima: dict[str, Annotated[tuple[int, ...], Field(min_length=len(STATS), max_length=len(STATS))]]
    whims: dict[str, tuple[UpkeepRoll, ...]]
    henchman_dies_on: int
    captive_price: Amount
    pit_purse: int
    pit_xp: int
    pit_worst: int = Field(ge=22)
    injuries: dict[str, Injury]
    conditions: dict[str, Condition]
    shards_from: tuple[int, ...]
    most_dice: int = Field(ge=1, le=6)
    artefacts: tuple[str, ...]
    boons: dict[str, ExplorationBonus]
    locations: dict[str, Location]
    wilds: dict[str, Location]
    equipment: dict[str, EquipmentList]
    rules: dict[str, Rule]
    special_rules: dict[str, Named]

    @field_validator("injuries", "conditions", "boons", "locations", "wilds", "rules", "special_rules", mode="before")
    @classmethod
    def _with_ids(cls, rows: Any) -> Any:
        if not isinstance(rows, dict):
            return rows
        return {key: {**row, "id": key} if isinstance(row, dict) else row for key, row in rows.items()}
