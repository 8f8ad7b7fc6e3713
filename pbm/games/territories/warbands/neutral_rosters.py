"""A roster for a neutral side to play with. It is not stored: the same battle always gives the same one."""

from itertools import cycle
from random import Random

from pbm.engine.orders import Order
from pbm.games.mordheim.campaign.bot import sample_roster
from pbm.games.mordheim.roster_io.proposal import parse_roster
from pbm.games.mordheim.tables.names import STATS
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.roster import Member, Roster
from pbm.games.territories.land import FIGURES
from pbm.games.territories.state import State, TerritoryBattle
from pbm.games.territories.warbands.context import NO_MODIFIERS

_GROUP_NAMES = ("I", "II", "III", "IV")
_GOLD_PER_POINT = 5
_LEAST_GOLD = 250
_ADVANCES = ("WS", "I", "S", "A", "T", "W", "Ld", "BS")


def neutral_roster(state: State, battle: TerritoryBattle, side: str) -> Roster:
    """As strong as the GM has rated it, or else as its strongest opponent. Rovers keep their type."""
    rulebook, rating = state.rulebook, battle.ratings.get(side) or max(battle.ratings.values())
    chance = Random(side if side in state.bands else f"{side}/{state.round.number}")
    kind = chance.choice(FIGURES.neutral_types)
    budget = max(_LEAST_GOLD, _GOLD_PER_POINT * rating)
    text = sample_roster(rulebook, kind, NO_MODIFIERS, budget, chance, _GROUP_NAMES)
    lines = [Order(word=word, values=(rest,)) for word, rest in (line.split(" ", 1) for line in text.splitlines())]
    roster = parse_roster(rulebook, kind, lines).roster
    while roster.rating(rulebook) > rating and sum(one.count for one in roster.members) > rulebook.tables.least_models:
        last = roster.members[-1]
        last.count -= 1
        roster.members = [member for member in roster.members if member.count]
    most = rulebook.tables.hero_advances_at[-1] * len(roster.heroes)
    for _, hero in zip(range(min(most, rating - roster.rating(rulebook))), cycle(roster.heroes), strict=False):
        hero.xp += 1
        if hero.xp in rulebook.tables.hero_advances_at:
            _advance(rulebook, roster, hero)
    return roster


def _advance(rulebook: Rulebook, roster: Roster, hero: Member) -> None:
    """Characteristics only, each in turn, so that whoever runs it has no skills to look up."""
    limits = dict(zip(STATS, rulebook.tables.maxima.get(roster.fighter(rulebook, hero).race, ()), strict=False))
    open_stats = [stat for stat in _ADVANCES if hero.stat(stat) < limits.get(stat, 0)]
    if stat := min(open_stats, key=hero.advances.count, default=""):
        hero.profile[stat] = hero.stat(stat) + 1
        hero.advances += (stat,)
