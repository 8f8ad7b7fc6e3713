"""What a game offers the worker. A game is a pure state machine: no clock, database, mail or language."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, Generic, Literal, Protocol, TypeVar

from pydantic import BaseModel

from pbm.engine.dice import Dice, RollSpec
from pbm.engine.notes import Fault, Note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.setup import Column, Setup, Upload
from pbm.engine.site import Recall, Site

State = TypeVar("State", bound=BaseModel)
PlayerId = str
Viewer = PlayerId | None
View = dict[str, Any]
Names = Mapping[str, Mapping[str, Sequence[str]]]
Option = tuple[Order, ...]
SampleFiles = Mapping[str, list[dict[str, str]] | str]

GM: Viewer = None
FINISHED = "finished"
AWAITED = "awaited"
SPREADSHEET = "xlsx"
PICTURE = "jpg"


@dataclass(frozen=True)
class Orders:
    """One group of a player's orders, or one line of the GM's. `confirmed` ones were held, and their owner insists."""

    speaker: Viewer
    orders: Sequence[Order]
    confirmed: bool = False
    by_gm: bool = False
    """Whether the GM enters them for the player."""
    past: Callable[[int], Any] | None = None
    """For a line of the GM's: the state just before an earlier turn closed, or None."""


@dataclass(frozen=True)
class Proceed:
    """A mail has been read to its end. Only now may its orders move the phase on, so that none of them is late."""


@dataclass(frozen=True)
class Close:
    """A wait's deadline has passed."""

    wait: str


@dataclass(frozen=True)
class Resolve:
    """The GM closes the phase now, with defaults for the silent."""


@dataclass(frozen=True)
class LastTurn:
    """The campaign's end date has passed: the open turn is its last."""


@dataclass(frozen=True)
class Join:
    """The GM has admitted a newcomer. The orders of the newcomer's mail follow as usual."""

    player: PlayerId


@dataclass(frozen=True)
class Leave:
    """A player is gone, and none of their pending orders may run."""

    player: PlayerId


@dataclass(frozen=True)
class Withdraw:
    """A player takes back their sealed or queued orders."""

    player: PlayerId


@dataclass(frozen=True)
class Reload:
    """The campaign's files, read again: their rules, length and tables count, but not what they say of players."""

    setup: Setup


Input = Orders | Proceed | Close | Resolve | LastTurn | Join | Leave | Withdraw | Reload


@dataclass(frozen=True)
class Wait:
    """Who owes what. `deadline` names a setting, or is a length of time; a wait with none is the GM's.

    A `sealed` wait stays open when nobody owes any more, until its deadline or an early close. Any other wait is
    gone from the list as soon as it is met.
    """

    id: str
    what: Note
    owed_by: tuple[PlayerId, ...] = ()
    deadline: str | None = None
    sealed: bool = False
    concerns: tuple[PlayerId, ...] = ()
    """The players whom a GM's decision on this wait would be about."""
    meeting: str = ""
    """The place of a battle that those it `concerns` have yet to play. The worker helps them to agree a date."""


@dataclass(frozen=True)
class Happening:
    what: Note
    audience: tuple[Viewer, ...]
    can_wait: bool = False
    """Whether a reader who owes nothing may get it with their next mail."""
    for_now: bool = False
    """Whether it says how things stand, so that a later report, or later news that does, makes it needless."""
    of_last_turn: bool = False
    """Whether it says that the turn which opens is the last, so that no warning of the end date is needed."""


@dataclass(frozen=True)
class Document:
    """A PDF to make. One that is not `shared` has a single reader, and is filed in that reader's language.

    With SPREADSHEET for its template, it is an XLSX file, and its view's `rows` hold numbers, text or notes.
    With PICTURE, it is the first page of the PDF of the same name, which must come before it in the mail.
    """

    name: str
    template: str
    view: View
    turn: int
    shared: bool = False
    inline: bool = False
    """Whether its first page is also shown as a picture in the mail, as a map is."""
    recalls: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Keys of the views of other documents, by their names. The template then has `past`: for each turn up to this
    one that had all those documents, its `turn` and those keys as they last stood. A key that one lacked is None.
    A name that ends in "?" is of a document that a turn need not have had."""


@dataclass(frozen=True)
class Report:
    """A whole mail for one reader, frozen at the moment it tells of."""

    to: Viewer
    subject: Note
    template: str
    view: View
    documents: Sequence[Document] = ()
    can_wait: bool = False
    """As for a happening. While it waits it gives way to any later report, which must tell all that it did."""
    gives_way: bool = False
    """Whether it does so too, without waiting, when a later report is ready before it has left."""


@dataclass
class Step(Generic[State]):
    """The new state, the `answer` for whoever gave the input, and what others must hear."""

    state: State
    answer: list[Note] = field(default_factory=list)
    happenings: list[Happening] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)

    def tell(
        self, what: Note, *audience: Viewer, can_wait: bool = False, for_now: bool = False, of_last_turn: bool = False
    ) -> None:
        self.happenings.append(Happening(what, audience, can_wait, for_now, of_last_turn))


@dataclass
class Refusal(Exception):
    """Why an input changes nothing: the line at fault, the reason, and the nearest legal choices.

    A `doubtful` refusal has the orders held and their owner asked; they may come back as `confirmed`.
    """

    why: Note
    line: str = ""
    choices: Sequence[Option] = ()
    kind: Literal["unreadable", "ambiguous", "illegal", "late", "doubtful"] = "illegal"


class Game(Protocol[State]):
    """Found through the `pbm.games` entry-point group, which names a class that takes no arguments."""

    name: str
    state_format: int
    templates: Path
    words: Path
    orders: Sequence[OrderSpec]
    rolls: Sequence[RollSpec]
    deadlines: Mapping[str, str]
    rules: type[BaseModel]
    tables: Mapping[str, Sequence[Column]]
    common_templates: Sequence[Path] = ()
    common_words: Sequence[Path] = ()
    """Folders that it has in common with related games. Its own override them."""
    file_patterns: Sequence[str] = ()
    """The other files of a campaign's folder that the game reads, such as `rosters/*`."""
    hides_dice: bool = False
    """Whether rolls would give secrets away, so that none is shown until the game ends."""
    ends_itself: bool = False
    """Whether the rules say when it is over, so that a sample campaign sets no length."""
    demo_players: int = 6

    def check(self, setup: Setup) -> Sequence[Fault]: ...

    def warnings(self, setup: Setup) -> Sequence[Note]:
        """What may be a slip in files that have no fault, for `pbm check` to print."""
        return []

    def start(self, setup: Setup, dice: Dice) -> Step[State]: ...

    def handle(self, state: State, given: Input, dice: Dice) -> Step[State] | Refusal:
        """Leaves `state` as it was."""

    def load(self, stored: dict[str, Any], state_format: int) -> State:
        """The state from its JSON, upgraded if an earlier format wrote it."""

    def progress(self, state: State) -> tuple[int, str]:
        """The turn (0 in the set-up) and the phase."""

    def waits(self, state: State) -> Iterable[Wait]: ...

    def options(self, state: State, player: PlayerId) -> Sequence[Option]:
        """A bounded list of legal orders."""

    def view(self, state: State, viewer: Viewer) -> View:
        """What this viewer may know now, for the game's `mail/position.txt`."""

    def documents(self, state: State, viewer: Viewer, topic: Literal["map", "roster"]) -> Sequence[Document]:
        """What MAP or ROSTER sends this viewer now."""
        return ()

    def site(self, state: State, recall: Recall) -> Site | None:
        """The public views for the web site. Without them, its pages are made from `status`."""
        return None

    def info_names(self, state: State, viewer: Viewer) -> Names:
        """What INFO can tell of, by domain and id, with any names that the word files lack, as in `names`."""
        return {}

    def info(self, state: State, viewer: Viewer, domain: str, key: str) -> Sequence[Note]:
        """The lines that tell of one of `info_names`, of a "player" for ROSTER, or of "prices". Never a secret."""
        return ()

    def text_names(self, state: State, player: PlayerId) -> Names:
        """What this player may name in the free text of an order, by domain, for reading their plain sentences.

        An id is the text that the order takes. Under `AWAITED` are order words that are due but have no options.
        """
        return {}

    def in_language(self, state: State, player: PlayerId, given: Order, language: str) -> Order:
        """An order that was read from a sentence, with its free text `worded` as this player would write it."""
        return given

    def consequences(self, state: State, player: PlayerId, orders: Sequence[Order]) -> Sequence[Note]:
        """What a player must know to check a legal group of orders, and its answer does not say. Never a roll."""
        return ()

    def names(self, state: State) -> Names:
        """This campaign's own names by domain and id, beside those in the word files.

        The first of each is printed, unless a domain such as `card.it` has one for that language.
        """

    def status(self, state: State) -> View:
        """The public part of `pbm status --json`."""

    def sample_files(self, players: Sequence[PlayerId], chance: Random, for_bots: bool) -> SampleFiles:
        """A campaign's tables and text files by name: for `pbm new`, or `for_bots` to play."""

    def refine(self, state: State, speaker: Viewer, given: Order) -> Order | None:
        """An order with free text in canonical form, if the text makes sense here. If not, it may be chat."""
        return None

    def roll_subject(self, state: State, player: PlayerId, typed: str) -> str:
        """The full name of the model or card that a physical roll is for. Raises a Refusal if there is none."""
        return typed

    def lines_from(self, state: State, upload: Upload) -> Sequence[str | Note] | Refusal:
        """The order lines that a file attached to a player's mail stands for; none if it is not for the game.

        A Note among them tells the sender what was left out. A file that pbm cannot open comes with its name alone.
        """
        return ()

    def bot(self, state: State, player: PlayerId, chance: Random) -> Sequence[Option]:
        """The groups of orders that a bot would send now."""
