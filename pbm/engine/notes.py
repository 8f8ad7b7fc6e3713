"""Things to tell people, as ids and values. The templates' phrase files word them."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Note(BaseModel):
    """One sentence in no language: `kind` names the phrase, and `values` (plain JSON, or Notes) fill it."""

    model_config = ConfigDict(frozen=True)

    kind: str
    values: dict[str, Any] = {}


def note(kind: str, /, **values: Any) -> Note:
    return Note(kind=kind, values=values)


class _OnTopic(Note):
    topic: str = Field(exclude=True)
    gives_way: bool = Field(exclude=True)


def on_topic(topic: str, said: Sequence[Note], gives_way: bool = False) -> list[Note]:
    """For an answer. What `gives_way` is left out if the same answer says anything else on its topic."""
    return [_OnTopic(kind=what.kind, values=what.values, topic=topic, gives_way=gives_way) for what in said]


def not_overtaken(said: Sequence[Note]) -> list[Note]:
    settled = {what.topic for what in said if isinstance(what, _OnTopic) and not what.gives_way}
    return [what for what in said if not (isinstance(what, _OnTopic) and what.gives_way and what.topic in settled)]


class Fault(BaseModel):
    """Something wrong in a file that the GM edits. Row 0 stands for the file as a whole."""

    model_config = ConfigDict(frozen=True)

    file: str
    row: int = 0
    what: Note

    def as_note(self) -> Note:
        return note("fault_at_row" if self.row else "fault_in_file", file=self.file, row=self.row, what=self.what)


class CommandError(Exception):
    """A command cannot be carried out, for reasons that its user can read and mend."""

    def __init__(self, *reasons: Note | Fault) -> None:
        super().__init__(*reasons)
        self.reasons = reasons

    def as_note(self) -> Note:
        return note("sentences", sentences=[one.as_note() if isinstance(one, Fault) else one for one in self.reasons])
