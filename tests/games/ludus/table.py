"""A campaign played in memory through the real order reader, for rules tests that need no mail.

A die that nobody entered shows 3, and every note is worded in both languages as it goes by.
"""

from functools import cache, partial

from pbm.club.words import load_vocabulary
from pbm.engine.dice import Dice, PhysicalRoll
from pbm.engine.parsing.line_parser import Grammar
from pbm.engine.parsing.order_text import groups_of, parse_orders
from pbm.engine.protocol import Orders, Proceed, Refusal, Resolve
from pbm.engine.setup import PLAYERS_FILE, Row, Setup, Upload
from pbm.games.ludus.game import Ludus
from pbm.worker.runtime.renderer import Renderer

GAME = Ludus()
# 60 + 35 + 15 + 3 × 25 + 2 × 25 for eight models and 70 for their gear: 305 gc, rated 8 × 5 + 28 = 68.
ROSTER = """HERO Hans, Captain: sword, helmet
HERO Otto, Champion: axe
HERO Uwe, Youngblood
GROUP The Lads, 3 Warrior: spear, shield
GROUP Eyes, 2 Marksman
"""
UNDEAD = "HERO Hans, Vampire\nHERO Otto, Necromancer\nHERO Uwe, Dreg\nGROUP The Lads, 3 Ghoul\n"
RISEN = {"type": "undead", "roster": UNDEAD}
PLAYER = {"type": "reiklanders", "gold": "200", "camp": "30", "base": "6"}
ON_PAPER = {"roster": "", "rating": "100", "heroes": "5"}


@cache
def _wording(language):
    return Renderer(None, GAME, language).wording()


@cache
def _vocabulary(*players):
    return load_vocabulary(None, GAME).with_names({"player": {player: [] for player in players}})


def worded(what, language="en"):
    return _wording(language).say(what)


def _text(notes):
    notes = list(notes)
    assert all(worded(what, "it") for what in notes)
    return "\n".join(map(worded, notes))


def setup_of(players, files=None, tables=None):
    rows, uploads = [], {name: Upload(name, text) for name, text in (files or {}).items()}
    for number, (name, cells) in enumerate(players.items(), 2):
        cells = {"name": name, "roster": ROSTER, **PLAYER, **cells}
        if roster := cells.pop("roster"):
            uploads[f"rosters/{name}.txt"] = Upload(f"rosters/{name}.txt", roster)
        rows.append(Row(number, {column: str(cell) for column, cell in cells.items()}))
    more = {name: [Row(n, cells) for n, cells in enumerate(rows, 2)] for name, rows in (tables or {}).items()}
    return Setup({PLAYERS_FILE: rows, **more}, files=uploads)


class Table:
    """Ada and Ben, unless other `players` are given. `holds` are the sections that Ada controls."""

    def __init__(self, ada=None, ben=None, holds="", players=None, files=None, tables=None):
        setup = setup_of(players or {"Ada": ada or {}, "Ben": ben or {}}, files, tables)
        assert [worded(fault) for fault in GAME.check(setup)] == []
        self.dice = Dice(lambda _: "seed")
        self.story, self.reports = "", []
        self.state = GAME.start(setup, self.dice).state
        for section in str(holds).split():
            self.gm(f"SET Ada footholds {section} 1")

    @property
    def ada(self):
        return self.state.bands["Ada"]

    @property
    def ben(self):
        return self.state.bands["Ben"]

    def member(self, name, player="Ada"):
        return next((one for one in self.state.bands[player].roster.members if one.name == name), None)

    def gear(self, name=None, player="Ada"):
        pieces = self.member(name, player).gear if name else self.state.bands[player].roster.stash
        return sorted(piece.item for piece in pieces)

    def roll(self, key, *throws):
        """Each throw is written as its digits: 22 is two dice."""
        self.dice.physical += [PhysicalRoll(key, tuple(map(int, str(rolled)))) for rolled in throws]
        return self

    def read(self, who, text):
        grammar = Grammar.of(GAME.orders, _vocabulary(*self.state.bands), who, partial(GAME.refine, self.state, who))
        return parse_orders(text.replace(" | ", "\n"), grammar)

    def play(self, given):
        before = self.state
        step = GAME.handle(before, given, self.dice)
        if isinstance(step, Refusal):
            raise step
        assert self.dice.misfits == []
        self.state, self.reports = step.state, [*self.reports, *step.reports]
        logs = {player: step.state.turn.log.get(player, []) for player in before.bands}
        logs |= {r.to: r.view["band"]["log"] for r in step.reports if r.template == "mail/results.txt"}
        logged = [what for player, log in logs.items() for what in log[len(before.turn.log.get(player, [])) :]]
        waits = [wait.what for wait in GAME.waits(self.state)]
        said = _text([*step.answer, *(heard.what for heard in step.happenings), *logged, *waits])
        self.story += said + "\n"
        return said

    def say(self, who, text, confirmed=True):
        reading = self.read(who, text)
        assert reading.orders and not reading.problems, reading
        specs = [spec for spec in GAME.orders if spec.open_to(gm=False)]
        groups = [group.orders for group in groups_of(reading, specs)] if who else [[one] for one in reading.orders]
        return "\n".join([*(self.play(Orders(who, group, confirmed)) for group in groups), self.play(Proceed())])

    def refused(self, who, text, **options):
        try:
            said = self.say(who, text, **options)
        except Refusal as refusal:
            return _text([refusal.why])
        raise AssertionError(f"{text} stood: {said}")

    def gm(self, text):
        return self.say(None, text)

    def resolve(self):
        self.play(Resolve())
        return self

    def end_turn(self):
        turn = self.state.turn.number
        while self.state.turn.number == turn and self.state.phase != "finished":
            self.resolve()
        return self

    def meet(self, event=None):
        """Ada and Ben fight at the North Gate."""
        for player in ("Ada", "Ben"):
            self.say(player, "DESTINATION N")
        return (self.roll("event", event) if event else self).resolve()

    def fight(self, report="OUT nobody", winner="Ada", event=None, bens="OUT nobody"):
        """Both file their reports. With quiet dice, Ada then explores on 1, 2, 3 and so on, and finds no location."""
        self.meet(event)
        if not any(roll.key == "exploration/Ada" for roll in self.dice.physical):
            self._explores_quietly()
        self.say("Ben", f"WINNER {winner}" + (f" | {bens}" if self.ben.roster else ""))
        self.say("Ada", f"AGREE | {report}")
        return self

    def _explores_quietly(self):
        faces = self.dice.faces
        self.dice.faces = lambda label, count, sides=6: (
            tuple(range(1, count + 1)) if label.startswith("exploration/") else faces(label, count, sides)
        )

    def visit(self, places, more=""):
        self.say("Ada", f"VISIT {places} | {more}")
        return self.resolve()

    def trade(self):
        self.gm("SET Ada footholds N 1")
        self.say("Ada", "DESTINATION N | ACTION trade")
        return self.resolve()

    def spent(self, text):
        before = self.ada.gold
        self.say("Ada", text)
        return before - self.ada.gold
