"""A game of Dream Masters as it is stored. Its collections are tuples, so that a step can copy it cheaply."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict

from pbm.engine.dice import Dice
from pbm.engine.notes import Note
from pbm.engine.protocol import PlayerId, Step
from pbm.games.dream_masters.cards.card import WHOLE_GEM, Card, CardId
from pbm.games.dream_masters.cards.effects import Effect

FEWEST_PLAYERS, MOST_PLAYERS = 2, 6
FULL_SOUL = 5
NEMESIS = "nemesis"
FRAGMENT = "fragment"
Trigger = Literal["ATTACKED", "CHALLENGED", "PROVOKED"]
TRIGGERS: tuple[Trigger, ...] = get_args(Trigger)


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Rules(Frozen):
    model_config = ConfigDict(extra="forbid")

    pairing: Literal["mana-memory", "mana-spirit"] = "mana-memory"
    ties: Literal["higher-stat", "stall"] = "higher-stat"
    loot_memories: bool = False
    nemesis_rolls: bool = True
    reaction_window: Annotated[str, BeforeValidator(lambda value: "" if value is False else value)] = ""


class Plan(Frozen):
    """One turn, as ordered. `take` is a card, FRAGMENT, or empty for the default."""

    action: Literal["EXPLORE", "ATTACK", "LOOT", "DRAW", "CHALLENGE"]
    rival: PlayerId = ""
    stat: str = ""
    take: str = ""


class Condition(Frozen):
    player: PlayerId
    trigger: Trigger
    card: CardId
    rival: PlayerId = ""
    take: str = ""


class Task(Frozen):
    """Something that is still to happen. The tasks of one attack or Hyperbole share an `event`, and fall together.

    A window, a prize or a rival is a question, and waits for the players that it is `owed_by`.
    """

    kind: Literal[
        "effect",
        "declare",
        "trigger",
        "window",
        "resolve",
        "fight",
        "theft",
        "prize",
        "rival",
        "offer",
        "challenge",
        "ruling",
        "end_turn",
    ]
    player: PlayerId = ""
    rival: PlayerId = ""
    card: CardId = ""
    stat: str = ""
    take: str = ""
    effect: Effect | None = None
    event: int = 0
    trigger: Trigger | None = None
    about: Note | None = None
    owed_by: tuple[PlayerId, ...] = ()


class Entry(Frozen):
    """A line of the chronicle. Until the game ends, one with a `secret_of` is for that player alone."""

    round: int
    turn: int
    what: Note
    secret_of: PlayerId = ""


class Tally(Frozen):
    """Each player's fragments as a round ended."""

    round: int
    fragments: dict[PlayerId, int]


class Seat(BaseModel):
    """`boosts` last until the next roll that they cover. `heard` counts the chronicle's lines already sent.

    `challenge` is what to do on gaining the whole Gem: "no", a characteristic, or empty to attack with the best odds.
    """

    writer: CardId
    soul: int = FULL_SOUL
    memories: tuple[CardId, ...] = ()
    fragments: tuple[CardId, ...] = ()
    hand: tuple[CardId, ...] = ()
    boosts: tuple[Effect, ...] = ()
    corrections: tuple[Effect, ...] = ()
    blocked: int = 0
    gone: bool = False
    queue: tuple[Plan, ...] = ()
    challenge: str = ""
    heard: int = 0
    has_news: bool = False

    @property
    def stands(self) -> bool:
        return self.soul > 0

    @property
    def has_gem(self) -> bool:
        return len(self.fragments) == WHOLE_GEM


class State(BaseModel):
    """A deck has no order: each card is picked by the dice as it is drawn, unless the GM has put one `on_top`.

    `decks` are "land", "memory" and one for each writer; `discards` are "land", "memory" and "hyperbole".
    `events` and `turns` number the waits, and `rolled` the rolls of a round.
    `warned_of` are those who could win on their next turn, as the table was last told.
    """

    rules: Rules
    cards: dict[CardId, Card]
    is_starter_set: bool
    nemesis: CardId
    seats: dict[PlayerId, Seat] = {}
    decks: dict[str, tuple[CardId, ...]]
    discards: dict[str, tuple[CardId, ...]] = {"land": (), "memory": (), "hyperbole": ()}
    on_top: dict[str, CardId] = {}
    conditions: tuple[Condition, ...] = ()
    agenda: tuple[Task, ...] = ()
    current: PlayerId = ""
    round: int = 1
    last_round: int | None = None
    ends_early: bool = False
    events: int = 0
    turns: int = 0
    rolled: dict[str, int] = {}
    announced: str = ""
    warned_of: tuple[PlayerId, ...] = ()
    chronicle: tuple[Entry, ...] = ()
    tallies: tuple[Tally, ...] = ()
    ending: Note | None = None
    winners: tuple[PlayerId, ...] = ()

    def working_copy(self) -> "State":
        tables: dict[str, Any] = {name: dict(getattr(self, name)) for name in ("decks", "discards", "on_top", "rolled")}
        tables["seats"] = {player: seat.model_copy() for player, seat in self.seats.items()}
        return self.model_copy(update=tables)

    @property
    def players(self) -> list[PlayerId]:
        return [player for player, seat in self.seats.items() if not seat.gone]

    @property
    def tally(self) -> Tally:
        return Tally(round=self.round, fragments={player: len(self.seats[player].fragments) for player in self.players})

    def after(self, player: PlayerId) -> list[PlayerId]:
        """The other seats, in the order of play."""
        order = list(self.seats)
        at = order.index(player)
        return order[at + 1 :] + order[:at]

    def rivals_of(self, player: PlayerId) -> list[PlayerId]:
        return [other for other in self.after(player) if self.seats[other].stands]

    def leading_rival(self, player: PlayerId) -> PlayerId:
        """Whom a card falls on when nobody is named: most fragments, then most Memories, then the next to play."""
        seats = self.seats
        return max(self.rivals_of(player), key=lambda p: (len(seats[p].fragments), len(seats[p].memories)), default="")

    def would_gain_gem(self, player: PlayerId, rival: PlayerId) -> bool:
        """Whether this rival holds all the fragments that the player lacks."""
        return 0 < len(self.seats[rival].fragments) == WHOLE_GEM - len(self.seats[player].fragments)

    def replace_task(self, old: Task, *new: Task) -> None:
        self.agenda = tuple(one for task in self.agenda for one in (new if task is old else (task,)))

    def drop_sealed_orders(self, player: PlayerId) -> None:
        self.seats[player].queue, self.seats[player].challenge = (), ""
        self.conditions = tuple(condition for condition in self.conditions if condition.player != player)

    def law(self, kind: str) -> int:
        """By how much the Nemesis bends that rule."""
        return sum(effect.amount for effect in self.cards[self.nemesis].effects if effect.kind == kind)


@dataclass(kw_only=True)
class Play(Step[State]):
    """A step being made, on its own copy of the state."""

    dice: Dice

    def log(self, what: Note, *involved: PlayerId, secret_of: PlayerId = "") -> None:
        """Those `involved` hear of it at once, and the rest with their next mail."""
        state = self.state
        state.chronicle += (Entry(round=state.round, turn=state.turns, what=what, secret_of=secret_of),)
        for player in involved:
            state.seats[player].has_news = True

    def do_next(self, *tasks: Task) -> None:
        self.state.agenda = (*tasks, *self.state.agenda)

    def label(self, *parts: str) -> str:
        key = "/".join(parts)
        count = self.state.rolled[key] = self.state.rolled.get(key, 0) + 1
        return f"{key}/{self.state.round}.{count}"

    def d10(self, *parts: str) -> int:
        return self.dice.total(self.label(*parts), sides=10)
