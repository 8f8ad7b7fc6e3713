"""The city's part of a warband's story: its way, its camp and its ground."""

from pbm.engine.notes import Note, note
from pbm.games.mordheim.story.builder import StoryBuilder, Values
from pbm.games.mordheim.story.sentences import Sentence, Weight

# Each has a phrase with `story_` in place of `log_`, and opens a scene.
_EVENTS = frozenset({"log_evicted", "log_execution", "log_hireling_strikes", "log_settles", "log_silent", "log_skips"})
# Each has such a phrase too, which is a notice.
_RETOLD = frozenset(
    {"log_hireling_paid", "log_hireling_unpaid", "log_location", "log_move_lapsed", "log_no_captive"}
    | {"log_visit_pointless", "log_visit_skipped"}
)
# They ask for something while the turn is open, and are stale in its results.
_WHILE_OPEN = frozenset({"log_bridge", "log_explore_choices", "log_offered", "log_offered_roster"})
# The purse tells these, or a question does.
_UNTOLD_EFFECTS = ("effect_nothing", "effect_gains", "effect_loses", "effect_debt", "effect_tent")


class CityStoryBuilder(StoryBuilder):
    def read_map(self, kind: str, values: Values) -> bool:
        return self._read_way(kind, values) or self._read_camp(kind, values) or self._read_ground(kind, values)

    def _read_way(self, kind: str, values: Values) -> bool:
        match kind:
            case "log_moves":
                self.begin(*self._arrival(values["path"][-1]))
            case "log_stays":
                self.begin(self.variants.pick("stays"))
            case "log_halted" | "log_halted_idle":
                self.begin(note("story_halted", **values))
            case "log_battle":
                self.begin_battle(self.meeting(values["place"], values["foes"]))
            case "log_trade" | "log_opens_trade" | "log_opens_market":
                self.begin(Sentence(note("story_trades"), Weight.MINOR))
                terms = [note("story_trade_terms")] if kind == "log_opens_trade" else []
                self.notices += [] if self.turn.closed else [*terms, *_notes(values["effects"])]
            case _ if kind in _EVENTS:
                self.begin(note(kind.replace("log_", "story_"), **values))
            case _ if kind in _WHILE_OPEN:
                retold = kind if kind == "log_explore_choices" else kind.replace("log_", "story_")
                self.notices += [] if self.turn.closed else [note(retold, **values)]
            case _ if kind in _RETOLD:
                self.notices.append(note(kind.replace("log_", "story_"), **values))
            case _:
                return False
        return True

    def _arrival(self, place: str) -> list[Note]:
        """Nothing, where the next sentence names the place."""
        if any(self.entry(kind) for kind in ("log_battle", "log_settles", "log_halted", "log_halted_idle")):
            return []
        if footholds := self._claim:
            topic = "seizes" if place in self._gained else "gains_foothold"
            return [self.variants.pick(topic, place=place, n=footholds["after"])]
        return [self.variants.pick("goes", place=place)]

    @property
    def _claim(self) -> Values | None:
        """A foothold that was won by walking in, which the arrival tells."""
        is_told_otherwise = self.entry("log_battle") or self.entry("log_halted") or not self.entry("log_moves")
        return None if is_told_otherwise else self.entry("log_footholds")

    @property
    def _gained(self) -> list[str]:
        return list((self.entry("log_control_gained") or {"places": []})["places"])

    def _read_camp(self, kind: str, values: Values) -> bool:
        match kind:
            case "misses_turn" | "one_misses_turn" | "still_ailing":
                self.scene.fates.append(Sentence(note(f"story_{kind}", **values)))
            case "log_base_found":
                self.scene.lead.append(Sentence(note("story_new_base", **values), Weight.MINOR))
            case "log_visit" | "log_visit_rolled":
                self.begin(note("story_visits", **values))
                self._read_effects(values["effects"], note("story_from_visit", **values))
            case "log_base_effect":
                self.begin(*self._base_gold(values["effects"]), mishap=self.variants.pick("mishap"))
                self._read_effects(values["effects"], note("story_from_base", **values))
            case _:
                return False
        return True

    def _base_gold(self, effects: list[Values]) -> list[Sentence]:
        sums = {one["kind"]: one["values"].get("amount", 0) for one in effects}
        if gold := sums.get("effect_gains"):
            return [Sentence(self.variants.pick("base_pays", gold=gold), Weight.MINOR, "base", gold)]
        if not (gold := sums.get("effect_loses")):
            return []
        if debt := sums.get("effect_debt"):
            return [Sentence(note("story_base_debt", gold=gold, debt=debt), Weight.VITAL, "base", debt - gold)]
        return [Sentence(self.variants.pick("base_costs", gold=gold), Weight.MINOR, "base", -gold)]

    def _read_effects(self, effects: list[Values], source: Note) -> None:
        for effect in _notes(effects):
            if effect.kind == "effect_immobile":
                self.scene.lead.append(Sentence(note("story_immobile")))
            elif effect.kind == "effect_holy_water":
                self.notices.append(note("story_holy_water"))
            elif effect.kind == "effect_perk" or effect.kind.startswith("token_"):
                self.notices.append(effect)
            elif effect.kind not in _UNTOLD_EFFECTS and not (self.turn.closed and effect.kind == "effect_market"):
                self.notices.append(note(source.kind, **source.values, what=effect))

    def _read_ground(self, kind: str, values: Values) -> bool:
        claimed = self._claim["place"] if self._claim else None
        match kind:
            case "log_footholds" if values["place"] not in (claimed, *self._gained):
                change = "won" if values["after"] > values["before"] else "lost" if values["after"] else "last"
                self.begin(note(f"story_foothold_{change}", place=values["place"], n=values["after"]))
            case "log_control_gained":
                if places := [place for place in values["places"] if place != claimed]:
                    self.begin(self.variants.pick("control_gained", places=places, n=len(places)))
            case "log_control_lost":
                self.begin(self.variants.pick("control_lost", places=values["places"], n=len(values["places"])))
            case _:
                return kind == "log_footholds"
        return True


def _notes(stored: list[Values]) -> list[Note]:
    return [Note.model_validate(one) for one in stored]
