"""What befell a warband at one place, such as a battle or its base, and the sentences that tell it."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import Any

from pbm.engine.notes import Note, note
from pbm.games.mordheim.story.sentences import Sentence, Weight
from pbm.games.mordheim.tables.names import Label
from pbm.games.storytelling import PhraseVariants

_MOST_ADVANCES_IN_FULL = 4


@dataclass
class Haul:
    gold: int = 0
    shards: int = 0
    things: list[Any] = field(default_factory=list)

    @property
    def parts(self) -> list[Any]:
        shards = [note("some_shards", shards=self.shards)] if self.shards else []
        return [*shards, *([note("some_gold", amount=self.gold)] if self.gold else []), *self.things]


@dataclass
class Growth:
    """One member's advances. `stats` has each new value by its label, and `unnamed` counts skills to be chosen."""

    stats: dict[str, Note] = field(default_factory=dict)
    skills: list[Label] = field(default_factory=list)
    unnamed: int = 0


@dataclass
class Scene:
    """Members go by name. The `lead` opens it, and `mishap` comes before any harm that no battle did.

    The `wounded` are the heroes who rolled for an injury. `fates` are told as they are, after the injuries.
    `shards` is None unless it explored.
    """

    lead: list[Sentence] = field(default_factory=list)
    mishap: Note | None = None
    wounded: list[str] = field(default_factory=list)
    dead: list[str] = field(default_factory=list)
    dead_henchmen: Counter[str] = field(default_factory=Counter)
    conditions: defaultdict[str, list[Label]] = field(default_factory=lambda: defaultdict(list))
    games_missed: Counter[str] = field(default_factory=Counter)
    fates: list[Sentence] = field(default_factory=list)
    growth: defaultdict[str, Growth] = field(default_factory=lambda: defaultdict(Growth))
    promoted: list[str] = field(default_factory=list)
    loot: Haul = field(default_factory=Haul)
    shards: int | None = None
    location: Label | None = None
    found: Haul = field(default_factory=Haul)
    sold: Haul = field(default_factory=Haul)
    bought: Haul = field(default_factory=Haul)
    not_found: list[Label] = field(default_factory=list)
    recruits: Haul = field(default_factory=Haul)

    def sentences(self, variants: PhraseVariants, groups: Container[str], deals: Weight) -> list[Sentence]:
        """`deals` is how much its shopping matters."""
        harm = list(self._harm(variants))
        mishap = [Sentence(self.mishap)] if self.mishap and harm else []
        gains = [*self._advances(variants, groups), *self._finds(variants), *self._deals(variants, deals)]
        return [*self.lead, *mishap, *harm, *self.fates, *gains]

    def _harm(self, variants: PhraseVariants) -> Iterator[Sentence]:
        if self.dead:
            yield Sentence(variants.pick("dies", names=self.dead, n=len(self.dead)))
        if self.dead_henchmen:
            yield Sentence(variants.pick("henchmen_die", names=list(self.dead_henchmen), n=self.dead_henchmen.total()))
        marked = [name for name in dict.fromkeys([*self.conditions, *self.games_missed]) if name not in self.dead]
        for nth, name in enumerate(marked):
            values = {"name": name, "conditions": self.conditions.get(name), "n": self.games_missed[name]}
            if values["conditions"] and values["n"]:
                yield Sentence(note("story_hurt_and_benched", **values))
            else:
                another = variants.shifted(nth)
                yield Sentence(another.pick("hurt" if values["conditions"] else "benched", **values))
        told = [*self.dead, *marked, *(one.what.values.get("name") for one in self.fates)]
        if spared := [name for name in dict.fromkeys(self.wounded) if name not in told]:
            weight = Weight.VITAL if self.mishap else Weight.MINOR
            yield Sentence(variants.pick("recovers", names=spared, n=len(spared)), weight)

    def _advances(self, variants: PhraseVariants, groups: Container[str]) -> Iterator[Sentence]:
        if self.promoted:
            yield Sentence(variants.pick("promoted", names=self.promoted, n=len(self.promoted)))
        if len(self.growth) > _MOST_ADVANCES_IN_FULL:
            yield Sentence(note("story_many_advance", names=list(self.growth)), Weight.MAJOR)
        elif self.growth:
            clauses = [one for name, grown in self.growth.items() for one in _grows(name, grown, name in groups)]
            yield Sentence(variants.pick("advances", gains=clauses), Weight.MAJOR)

    def _finds(self, variants: PhraseVariants) -> Iterator[Sentence]:
        if self.loot.parts:
            yield Sentence(variants.pick("loot", things=self.loot.parts), Weight.MAJOR, "loot", self.loot.gold)
        if self.location and self.shards is not None:
            yield Sentence(variants.pick("discovers", shards=self.shards, location=self.location))
        elif self.shards:
            yield Sentence(variants.pick("explores", shards=self.shards))
        elif self.shards is not None:
            yield Sentence(note("story_explores_in_vain"), Weight.MINOR)
        if self.found.parts:
            yield Sentence(variants.pick("finds", things=self.found.parts), Weight.VITAL, "find", self.found.gold)

    def _deals(self, variants: PhraseVariants, weight: Weight) -> Iterator[Sentence]:
        sold, bought, recruits = self.sold, self.bought, self.recruits
        major = max(weight, Weight.MAJOR)
        if sold.things:
            things = Haul(shards=sold.shards, things=sold.things).parts
            yield Sentence(note("story_sells_gear", things=things, gold=sold.gold), major, "sold", sold.gold)
        elif sold.shards:
            yield Sentence(variants.pick("sells", shards=sold.shards, gold=sold.gold), major, "sold", sold.gold)
        if recruits.gold:
            what = variants.pick("recruits", names=recruits.things, gold=recruits.gold)
            yield Sentence(what, major, "recruit", -recruits.gold)
        elif recruits.things:
            yield Sentence(note("story_recruits_for_free", names=recruits.things))
        if bought.things:
            yield Sentence(
                variants.pick("buys", things=bought.things, gold=bought.gold), weight, "bought", -bought.gold
            )
        if self.not_found:
            yield Sentence(note("story_not_found", things=self.not_found), weight)


def _grows(name: str, growth: Growth, is_group: bool) -> Iterator[Note]:
    if stats := list(growth.stats.values()):
        yield note("story_group_reaches" if is_group else "story_reaches", name=name, stats=stats)
    yield from (note("story_learns", name=name, skill=skill) for skill in growth.skills)
    if growth.unnamed:
        yield note("story_earns_skill", name=name, n=growth.unnamed)
