"""Characteristics, who wins a roll, and the chances of it."""

from functools import cache
from itertools import product
from typing import NamedTuple

from pbm.engine.protocol import PlayerId
from pbm.games.dream_masters.cards.card import Card
from pbm.games.dream_masters.cards.effects import ATTACKS, DEFENCES, STATS
from pbm.games.dream_masters.state import State

HOME_BONUS = 2
_D10 = range(1, 11)
_NATURALS = {1: -1, 10: 1}
_DEFENCE_AGAINST = {"mana-memory": {"man": "mem", "vol": "spi"}, "mana-spirit": {"man": "spi", "vol": "mem"}}


class Side(NamedTuple):
    """`value` is the characteristic, which breaks ties. `extra` adds to the roll only."""

    stat: str
    value: int
    extra: int = 0

    @property
    def added(self) -> int:
        return self.value + self.extra


class Odds(NamedTuple):
    """In percent; the rest is a stall."""

    win: int
    lose: int


def stats_of(state: State, player: PlayerId) -> dict[str, int]:
    seat, cards = state.seats[player], state.cards
    stats = {stat: value + len(seat.fragments) for stat, value in cards[seat.writer].stats.items()}
    held = [bonus for card in (*seat.memories, state.nemesis) for bonus in cards[card].held_bonuses]
    for bonus in (*held, *seat.boosts, *seat.corrections):
        for stat in STATS if bonus.stat == "all" else (bonus.stat,):
            stats[stat] += bonus.amount
    return stats


def home_bonus(state: State, player: PlayerId, card: Card | None) -> int:
    at_home = card is not None and card.kind == "land" and card.writer == state.seats[player].writer
    return HOME_BONUS + state.law("home") if at_home else 0


def passes(die: int, added: int, target: int) -> bool:
    return die == 10 or (die != 1 and die + added >= target)


def outcome(attack: Side, attack_die: int, defence: Side, defence_die: int, ties: str) -> int:
    """Above 0 if the attacker wins, below if the defender does, and 0 for a stall."""
    return (
        _NATURALS.get(attack_die, 0) - _NATURALS.get(defence_die, 0)
        or attack_die + attack.added - defence_die - defence.added
        or (attack.value - defence.value if ties == "higher-stat" else 0)
    )


@cache
def _odds(lead: int, extra: int, ties: str) -> Odds:
    results = [outcome(Side("", lead, extra), mine, Side("", 0), theirs, ties) for mine, theirs in product(_D10, _D10)]
    return Odds(sum(result > 0 for result in results), sum(result < 0 for result in results))


class Contest(NamedTuple):
    attack: Side
    defence: Side
    ties: str
    defender_rolls: bool = True
    """If not, it is a test, and the defender's characteristic is the target."""

    @property
    def odds(self) -> Odds:
        if not self.defender_rolls:
            win = 10 * sum(passes(die, self.attack.added, self.defence.value) for die in _D10)
            return Odds(win, 100 - win)
        return _odds(self.attack.value - self.defence.value, self.attack.extra - self.defence.extra, self.ties)


def duels(state: State, player: PlayerId, rival: PlayerId, cause: Card | None = None) -> dict[str, Contest]:
    """By the attacker's characteristic."""
    mine, theirs = stats_of(state, player), stats_of(state, rival)
    extra = home_bonus(state, player, cause) + state.law("attackers")
    return {
        stat: Contest(
            Side(stat, mine[stat], extra),
            Side(defence, theirs[defence], home_bonus(state, rival, cause)),
            state.rules.ties,
        )
        for stat, defence in _DEFENCE_AGAINST[state.rules.pairing].items()
    }


def challenge_stats(state: State) -> tuple[str, ...]:
    return DEFENCES if state.law("tribunal") else ATTACKS


def challenges(state: State, player: PlayerId) -> dict[str, Contest]:
    mine, theirs = stats_of(state, player), state.cards[state.nemesis].stats
    against = {stat: _DEFENCE_AGAINST[state.rules.pairing].get(stat, stat) for stat in challenge_stats(state)}
    return {
        stat: Contest(
            Side(stat, mine[stat]), Side(defence, theirs[defence]), state.rules.ties, state.rules.nemesis_rolls
        )
        for stat, defence in against.items()
    }


def best(contests: dict[str, Contest]) -> Contest:
    return max(contests.values(), key=lambda contest: (contest.odds.win, -contest.odds.lose))


def exploring(state: State, player: PlayerId) -> Odds:
    """Of passing and of failing a test, over the Lands that can be drawn; the rest are Lands with no test."""
    stats, harder = stats_of(state, player), state.law("tests")
    pile = [state.on_top["land"]] if "land" in state.on_top else state.decks["land"] or state.discards["land"]
    tests = [land for key in pile if (land := state.cards[key]).test]
    needed = [land.target + harder - stats[land.test] - home_bonus(state, player, land) for land in tests]
    faces = sum(min(9, max(1, 11 - least)) for least in needed)
    return Odds(round(10 * faces / len(pile)), round(10 * (10 * len(tests) - faces) / len(pile)))
