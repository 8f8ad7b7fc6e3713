"""Rosters for tests, and one warband with the rules at work on it but no campaign around it."""

from pathlib import Path

import pytest

from pbm.engine.dice import Dice, PhysicalRoll
from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.market.trading import open_market
from pbm.games.mordheim.orders import choices, shopping
from pbm.games.mordheim.roster_io.proposal import faults_of, parse_roster
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.rulebook import rulebook_for
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.warband import Warband
from tests.games.ludus.table import worded

BOOK = rulebook_for({})
_, *_BLOCKS = Path(__file__).with_name("starting_rosters.txt").read_text(encoding="utf-8").strip().split("\n\n")
STARTING = {block.split()[0]: block.split("\n", 1)[1] for block in _BLOCKS}
COSTS = {block.split()[0]: int(block.split()[1]) for block in _BLOCKS}


def orders_in(text):
    lines = text.replace(" | ", "\n").splitlines()
    return [Order(word=word, values=(rest,)) for word, rest in (line.split(" ", 1) for line in lines)]


def roster_of(warband_type, text, book=BOOK):
    parsed = parse_roster(book, warband_type, orders_in(text))
    assert parsed.unread == []
    return parsed.roster


def said(notes):
    notes = list(notes)
    assert all(worded(what, language) for what in notes for language in ("it", "pl"))
    return "\n".join(map(worded, notes))


def founding_faults(warband_type, more, modifiers=None):
    """Of the type's starting roster with `more` lines, whatever they cost."""
    roster = roster_of(warband_type, f"{STARTING[warband_type]}\n{more}".strip())
    return said(fault.what for fault in faults_of(BOOK, roster, modifiers or Modifiers(), 9999))


class Band:
    """Ada's warband, at a market: the type's starting roster with `more` lines. Ben is her foe."""

    def __init__(self, warband_type, more="", gold=1000, foe="reiklanders", foe_more="", book=BOOK):
        self.log = []
        bands = {
            player: Warband(type=kind, opening_gold=gold, roster=roster_of(kind, f"{STARTING[kind]}\n{lines}", book))
            for player, kind, lines in (("Ada", warband_type, more), ("Ben", foe, foe_more))
        }
        dice = Dice(lambda _: "seed")
        self.context = WarbandContext(book, "Ada", bands, dice, Modifiers(), lambda _, what: self.log.append(what))
        self.band, self.roster = bands["Ada"], bands["Ada"].roster
        open_market(self.context, self.roster.heroes)

    def __getitem__(self, name):
        return next((member for member in self.band.roster.members if member.name == name), None)

    @property
    def story(self):
        return said(self.log)

    def roll(self, key, *throws):
        self.context.dice.physical += [PhysicalRoll(key, tuple(map(int, str(rolled)))) for rolled in throws]
        return self

    def do(self, text, context=None):
        """Returns what it cost."""
        before, context = self.band.gold, context or self.context
        for given in orders_in(text):
            (choices if given.word in ("CHOOSE", "SKILL", "SPELL") else shopping).carry_out(context, given)
        return before - self.band.gold

    def refused(self, text):
        with pytest.raises(Refusal) as caught:
            self.do(text, self.context.dry_run_copy())
        return said([caught.value.why])
