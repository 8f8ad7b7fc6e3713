"""The map's part of a warband's story: its step, and the fields that it won and lost."""

from pbm.engine.notes import Note, note
from pbm.games.mordheim.story.sentences import Sentence, Weight
from pbm.games.mordheim.story.teller import Teller, Values
from pbm.games.territories.state import Round


class LandTeller(Teller):
    def read_log(self) -> None:
        self.begin(*self._step())
        super().read_log()

    def _step(self) -> list[Note]:
        """The log has no entry for it. It is left out where the next sentence names the field."""
        assert isinstance(self.record, Round)
        if not (trip := self.record.trips.get(self.player)):
            return []
        if trip.defended:
            return [note("story_defends", place=trip.defended)]
        if not trip.arrival:
            return [note("story_off_map")]
        if not trip.origin:
            return [note("story_returns", place=trip.arrival)]
        if trip.absent:
            return [note("story_absent", place=trip.arrival)]
        named = ("log_claims", "log_captures", "log_fights", "log_searches", "log_rests")
        if trip.intercepted or any(kind in named and values["place"] == trip.arrival for kind, values in self.log):
            return []
        return [self.voice.vary("holds" if trip.stood_still else "steps", place=trip.arrival)]

    def read_map(self, kind: str, values: Values) -> bool:
        match kind:
            case "log_fights":
                self.begin_battle(values["place"], values["foes"])
            case "log_claims" | "log_captures" | "log_loses_field":
                self.begin(self.voice.vary(kind.removeprefix("log_"), **values))
            case "goes_back" | "driven_back" | "driven_aside":
                self.begin(self.voice.vary("retreats", **values))
            case "driven_off" | "log_rests":
                self.begin(note(f"story_{kind.removeprefix('log_')}", **values))
            case "log_searches":
                self.begin(Sentence(self.voice.vary("searches", **values), Weight.VITAL, "search", values["amount"]))
            case _:
                # The mail opens with the points.
                return kind == "log_scores"
        return True
