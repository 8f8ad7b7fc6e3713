"""Reads a warband's log into scenes. Each campaign extends this with what happens on its map."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId, View
from pbm.games.mordheim.campaign.battle import Result
from pbm.games.mordheim.campaign.state import Campaign
from pbm.games.mordheim.story.scene import Haul, Scene
from pbm.games.mordheim.story.sentences import Sentence, Weight, purse, shortened
from pbm.games.mordheim.warband.warband import LedgerEntry
from pbm.games.storytelling import Deferred, PhraseVariants

Values = dict[str, Any]

# Dice, what was sent as news, and steps whose outcome another entry tells. The log's PDF has them.
_UNTOLD_TEXT = """
    advance_lost answer_noted bout_rolled captive_fetches choice_defaulted choice_made corrected corrected_because
    dice_changed exploration_adjusted foe_reported found_for_stash given goes_to_stash haggled henchman_recovers
    injuries_more injury_follow_up injury_not_saved location_hurts location_roll log_battle_result log_totals
    lucky_find_lost no_injury_roll old_wound_holds pedlar_has persona_found plague_rolled ransom_demanded
    ransom_refused search_succeeds spell_rolled test_failed test_passed underdog upkeep_in_kind upkeep_paid
    veterans_rolled xp_gained
"""
_UNTOLD = frozenset(_UNTOLD_TEXT.split())
# Each has a phrase of the same name after `story_`, with the same values.
_FATES = frozenset(
    {"captive_executed", "captive_released", "captive_sacrifice", "captive_sell", "captive_zombie", "condition_cured"}
    | {"gear_lost", "held_captive", "hero_retires", "new_leader", "old_wound_aches", "ransom_paid"}
)
_WHOLE_SENTENCES = frozenset({"eaten", "hireling_moves_on", "renamed", "upkeep_unpaid"})


@dataclass(frozen=True)
class TurnSoFar:
    """A warband's turn so far. The step may go on, so what it can still change is copied."""

    state: Campaign
    player: PlayerId
    closed: bool
    log: Sequence[Note]
    opening_gold: int
    ledger: Sequence[LedgerEntry]
    result: Result | None


class StoryBuilder:
    """The story has what is `told` in one paragraph, and `notices`: what to do on paper, and orders that failed.

    An entry of a kind that is not known here becomes a notice, so a new rule cannot go untold.
    """

    def __init__(self, turn: TurnSoFar) -> None:
        self.turn, self.player = turn, turn.player
        self.band, self.record = turn.state.players[self.player], turn.state.record
        # A turn's results retell its battle in other words.
        self.variants = PhraseVariants(f"{self.player}/{self.band.name}", self.record.number + turn.closed)
        self.log: list[tuple[str, Values]] = [(one.kind, to_jsonable_python(one.values)) for one in turn.log]
        self.scenes, self.notices = [Scene()], list[Note]()
        members = self.band.roster.members if self.band.roster else []
        self._roles = {one.name: one.role for one in self.band.dead} | {one.name: one.role for one in members}
        self._groups = {name for name, role in self._roles.items() if role == "group"}

    @classmethod
    def story(cls, state: Campaign, player: PlayerId, closed: bool = False) -> Deferred:
        band, battle = state.players[player], state.record.battle_of(player)
        log, result = tuple(state.record.log.get(player, ())), battle.result if battle else None
        turn = TurnSoFar(state, player, closed, log, band.opening_gold, tuple(band.ledger), result)
        return Deferred(make=cls._tell, facts=(turn,))

    @classmethod
    def _tell(cls, turn: TurnSoFar) -> View:
        builder = cls(turn)
        builder.read_log()
        # Before the results, the story is also the receipt for the shopping that was sent ahead.
        deals = Weight.MINOR if turn.closed else Weight.VITAL
        sentences = []
        for nth, scene in enumerate(builder.scenes):
            sentences += scene.sentences(builder.variants.shifted(nth), builder._groups, deals)
        kept = shortened(sentences)
        accounts = purse(builder.variants, turn.opening_gold, turn.ledger, kept)
        return {"told": [*(one.what for one in kept), *accounts], "notices": builder.notices}

    @property
    def scene(self) -> Scene:
        return self.scenes[-1]

    def read_log(self) -> None:
        readers = (
            self.read_map,
            self._read_injury,
            self._read_fate,
            self._read_advance,
            self._read_find,
            self._read_deal,
        )
        for kind, values in self.log:
            if kind not in _UNTOLD and not any(read(kind, values) for read in readers):
                self.notices.append(note(kind, **values))

    def read_map(self, kind: str, values: Values) -> bool:
        """Like the other readers, says whether it knows the entry."""
        return False

    def entry(self, kind: str) -> Values | None:
        return next((values for other, values in self.log if other == kind), None)

    def begin(self, *lead: Note | Sentence, mishap: Note | None = None) -> None:
        self.scenes.append(Scene([one if isinstance(one, Sentence) else Sentence(one) for one in lead], mishap))

    def meeting(self, place: str, foes: Sequence[str]) -> Note:
        return self.variants.pick("meets", place=place, foes=foes, n=len(foes))

    def begin_battle(self, meeting: Note) -> None:
        self.begin(meeting, *self._outcome(), *self._best_fighter())

    def _outcome(self) -> list[Note]:
        if not (result := self.turn.result):
            return []
        how = "wins" if result.winner == self.player else "loses" if result.winner else "draws"
        if not result.was_fought:
            return [note("story_annulled" if how == "draws" else f"story_{how}_unfought", winner=result.winner)]
        report = self.record.casualties.get(self.player)
        if report and self.entry("log_reported") and self.entry("log_no_casualties") is None:
            if report.models_fallen:
                return [self.variants.pick(f"{how}_at_a_cost", winner=result.winner, n=report.models_fallen)]
            if how == "wins":
                return [self.variants.pick("wins_unscathed")]
        return [self.variants.pick(how, winner=result.winner)]

    def _best_fighter(self) -> list[Sentence]:
        report = self.record.casualties.get(self.player)
        if not (report and self.band.roster and self.entry("log_reported")):
            return []
        kills = {one.name: report.kills.get(one.key, 0) for one in self.band.roster.members if one.role != "group"}
        if not (most := max(kills.values(), default=0)):
            return []
        what = self.variants.pick("fells", name=max(kills, key=kills.__getitem__), n=most)
        return [Sentence(what, Weight.MAJOR if most > 1 else Weight.MINOR)]

    def _read_injury(self, kind: str, values: Values) -> bool:
        scene, name = self.scene, values.get("name", "")
        match kind:
            case "injury_rolled":
                injuries = self.turn.state.rulebook.tables.injuries.values()
                injury = next((one for one in injuries if values["roll"] in one.on), None)
                if injury and injury.dies:
                    scene.dead.append(name)
                elif injury and not injury.pits:
                    scene.wounded.append(name)
            case "injury_cancelled" | "injury_saved" | "injury_guarded" | "injury_rerolled":
                scene.dead = [other for other in scene.dead if other != name]
                scene.wounded += [] if kind == "injury_rerolled" else [name]
            case "henchman_dies" if self._roles.get(name) != "hireling":
                scene.dead_henchmen[name] += 1
            case "henchman_dies" | "member_lost":
                models, name = _counted(name)
                if name in self._groups or models > 1:
                    scene.dead_henchmen[name] += models
                else:
                    scene.dead.append(name)
            case "advance_is_fatal":
                scene.dead_henchmen[values["group"]] += 1
            case "condition_gained":
                scene.conditions[name].append(values["condition"])
            case "misses_games":
                scene.games_missed[name] += values["n"]
            case _:
                return False
        return True

    def _read_fate(self, kind: str, values: Values) -> bool:
        if kind == "bout_lost":
            # The injuries that follow are the bout's.
            self.begin(note("story_bout_lost", **values))
            return True
        if kind in _FATES or kind in _WHOLE_SENTENCES:
            told = Sentence(note(f"story_{kind}" if kind in _FATES else kind, **values))
        elif kind == "bout_won":
            told = Sentence(note("story_bout_won", **values), cause="bout", gold=values["amount"])
        elif kind == "dismissed":
            models, name = _counted(values["name"])
            of_group = name in self._groups or models > 1
            told = Sentence(note("story_dismisses_some" if of_group else "story_dismisses", name=name, n=models))
        else:
            return False
        self.scene.fates.append(told)
        return True

    def _read_advance(self, kind: str, values: Values) -> bool:
        growth, name = self.scene.growth, values.get("name", "")
        match kind:
            case "advance_stat" | "advance_stat_by_die":
                growth[name].stats[str(values["stat"])] = note("story_stat", stat=values["stat"], now=values["now"])
            case "advance_skill":
                growth[name].unnamed += 1
            case "skill_learnt":
                growth[name].skills.append(values["skill"])
                growth[name].unnamed = max(0, growth[name].unnamed - 1)
            case "advance_promotion":
                self.scene.promoted.append(name)
                self.notices.append(note("story_name_the_hero", name=name))
            case _:
                return False
        return True

    def _read_find(self, kind: str, values: Values) -> bool:
        scene = self.scene
        match kind:
            case "log_reported":
                for line in (line for line in values["report"] if line["kind"] == "report_loot"):
                    for thing in line["values"]["found"]:
                        _add(scene.loot, thing)
            case "lucky_find_kept" | "lucky_find_taken":
                scene.loot.shards += 1
            case "log_explored" | "log_explore_no_dice":
                scene.shards = (scene.shards or 0) + values.get("shards", 0)
            case "location_found" if scene.shards is not None:
                scene.location = values["location"]
            case "gold_found" | "gold_rolled":
                scene.found.gold += values["amount"]
            case "shards_found" | "hireling_brings_shard":
                scene.found.shards += values.get("shards", 1)
            case "item_found":
                scene.found.things.append(values["item"])
            case _:
                return False
        return True

    def _read_deal(self, kind: str, values: Values) -> bool:
        scene = self.scene
        match kind:
            case "sold":
                scene.sold.gold += values["amount"]
                for thing in values["item"] if isinstance(values["item"], list) else [values["item"]]:
                    _add(scene.sold, thing)
            case "bought" | "bought_rolled" | "bought_for" | "bought_for_stash":
                scene.bought.gold += values["amount"]
                scene.bought.things.append(values["item"])
                if kind == "bought_for":
                    _hand_over(scene.bought.things, values["name"])
            case "found_for" | "goes_to" if scene.bought.things:
                _hand_over(scene.bought.things, values["name"])
            case "gift_lapses":
                scene.fates.append(Sentence(note("story_no_room"), Weight.MINOR))
            case "search_fails" | "pedlar_sold_out" | "persona_missed":
                if (wanted := values.get("item") or values["hireling"]) not in scene.not_found:
                    scene.not_found.append(wanted)
            case "recruited" | "recruited_unnamed" | "joins_free" | "reinforced":
                scene.recruits.gold += values.get("amount", 0)
                scene.recruits.things.append(_recruit(kind, values))
            case _:
                return False
        return True


def _counted(name: str | dict[str, str]) -> tuple[int, str]:
    """Some entries have a member as a label, such as "2 × The Lads"."""
    if isinstance(name, str):
        return 1, name
    several = re.fullmatch(r"([0-9]+) × (.+)", name["en"])
    return (int(several[1]), several[2]) if several else (1, name["en"])


def _add(haul: Haul, thing: Any) -> None:
    kind = thing.get("kind") if isinstance(thing, dict) else None
    if kind == "some_shards":
        haul.shards += thing["values"]["shards"]
    elif kind == "some_gold":
        haul.gold += thing["values"]["amount"]
    else:
        haul.things.append(thing)


def _hand_over(bought: list[Any], name: str) -> None:
    """The last item goes to that member. Those who got the same are named together."""
    item, names = bought.pop(), [name]
    for earlier in [one for one in bought if isinstance(one, Note) and one.values["item"] == item]:
        bought.remove(earlier)
        names = [*earlier.values["names"], name]
    bought.append(note("story_item_for", item=item, names=names))


def _recruit(kind: str, values: Values) -> Note:
    if kind == "reinforced":
        return note("story_more_for", name=values["name"], n=values["n"])
    if values["name"].casefold() in map(str.casefold, values["unit"].values()):
        return note("as_written", text=values["unit"])
    return note("story_recruit", name=values["name"], unit=values["unit"])
