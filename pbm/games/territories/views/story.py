"""The map's part of a warband's story: its step, and the fields that it won and lost."""

from pbm.engine.notes import Note, note
from pbm.games.mordheim.story.builder import StoryBuilder, Values
from pbm.games.mordheim.story.sentences import Sentence, Weight
from pbm.games.territories.state import Round, Trip


class LandStoryBuilder(StoryBuilder):
    def read_log(self) -> None:
        self.begin(*self._step())
        super().read_log()

    def _step(self) -> list[Note]:
        """The log has no entry for it. It is left out where the next sentence names the field."""
        if not (trip := self._trip):
            return []
        if not trip.arrival:
            return [note("story_off_map")]
        if not trip.origin:
            return [note("story_returns", place=trip.arrival)]
        if trip.absent:
            return [note("story_absent", place=trip.arrival)]
        named = ("log_claims", "log_captures", "log_fights", "log_searches", "log_rests")
        if trip.intercepted or any(kind in named and values["place"] == trip.arrival for kind, values in self.log):
            return []
        if trip.origin != trip.arrival:
            return [self.variants.pick("steps", place=trip.arrival)]
        return [] if trip.defended else [self.variants.pick("holds", place=trip.arrival)]

    @property
    def _trip(self) -> Trip | None:
        assert isinstance(self.record, Round)
        return self.record.trips.get(self.player)

    def read_map(self, kind: str, values: Values) -> bool:
        match kind:
            case "log_fights" if self._trip and self._trip.defended == values["place"]:
                self.begin_battle(note("story_defends", **values, n=len(values["foes"])))
            case "log_fights":
                self.begin_battle(self.meeting(values["place"], values["foes"]))
            case "log_claims" | "log_captures" | "log_loses_field":
                self.begin(self.variants.pick(kind.removeprefix("log_"), **values))
            case "goes_back" | "driven_back" | "driven_aside":
                self.begin(self.variants.pick("retreats", **values))
            case "driven_off" | "log_rests" | "log_defence_lapsed" | "log_step_lapsed":
                self.begin(note(f"story_{kind.removeprefix('log_')}", **values))
            case "log_searches":
                self.begin(Sentence(self.variants.pick("searches", **values), Weight.VITAL, "search", values["amount"]))
            case _:
                # The mail opens with the points.
                return kind == "log_scores"
        return True
