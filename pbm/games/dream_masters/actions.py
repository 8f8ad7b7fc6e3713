"""What a writer can do with a turn: explore, attack, loot, draw, or challenge the Nemesis."""

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId
from pbm.games.dream_masters import odds, piles, questions
from pbm.games.dream_masters.hyperboles import interruptible, pending
from pbm.games.dream_masters.state import FULL_SOUL, Plan, Play, State, Task


def lootable_by(state: State, player: PlayerId) -> list[PlayerId]:
    return [other for other in state.after(player) if _can_be_looted(state, other)]


def _can_be_looted(state: State, player: PlayerId) -> bool:
    seat = state.seats[player]
    return not seat.stands and bool(seat.fragments or (state.rules.loot_memories and seat.memories))


def obstacle(state: State, player: PlayerId, plan: Plan) -> Note | None:
    """Why this turn cannot be played as things stand."""
    seat = state.seats[player]
    if plan.action == "DRAW" and not state.decks[seat.writer]:
        return note("deck_is_spent")
    if plan.action == "CHALLENGE" and not seat.has_gem:
        return note("gem_is_needed")
    if plan.action in ("ATTACK", "LOOT"):
        if not state.seats[plan.rival].stands:
            return None if _can_be_looted(state, plan.rival) else note("nothing_to_loot", rival=plan.rival)
        return note("rival_stands", rival=plan.rival) if plan.action == "LOOT" else None
    return None


def begin(play: Play, player: PlayerId, plan: Plan) -> None:
    play.do_next(Task(kind="end_turn"))
    if plan.action == "EXPLORE":
        _explore(play, player, plan.take)
    elif plan.action == "DRAW":
        piles.draw_hyperbole(play, player)
    elif plan.action == "CHALLENGE":
        declare_challenge(play, player, plan.stat)
    else:
        declare_attack(play, Task(kind="fight", player=player, rival=plan.rival, stat=plan.stat, take=plan.take))


def _explore(play: Play, player: PlayerId, take: str) -> None:
    state = play.state
    land = piles.draw(play, "land", player)
    assert land, "A sheet has at least one Land, and every Land goes back to the deck."
    state.discards["land"] += (land.id,)
    extra = odds.home_bonus(state, player, land)
    play.log(note("explores_home" if extra else "explores", player=player, land=land.told, extra=extra), player)
    if not land.test:
        play.do_next(*piles.effects_of(land, player, take=take))
        return
    side = odds.Side(land.test, odds.stats_of(state, player)[land.test], extra)
    if _test(play, player, side, "test", land.target + state.law("tests")):
        play.do_next(*piles.effects_of(land, player, take=take))
        piles.draw_memory(play, player, take)
    else:
        piles.wound(play, player, 1 + state.law("failure"))


def _test(play: Play, player: PlayerId, side: odds.Side, roll: str, target: int) -> bool:
    die = play.d10(roll, player)
    passed = odds.passes(die, side.added, target)
    play.log(note("test_passed" if passed else "test_failed", roll=_roll(side, die), target=target))
    _spend_boosts(play.state, player, side)
    return passed


def _loot(play: Play, task: Task) -> None:
    play.log(note("loots", player=task.player, rival=task.rival), task.player, task.rival)
    if play.state.rules.loot_memories:
        questions.ask_for_prize(play, task)
    else:
        piles.rob(play, task.player, task.rival, task.take, memories=False)


def declare_attack(play: Play, attack: Task) -> None:
    """On the fallen it is a looting, which can be interrupted only if it would complete the Gem."""
    player, rival = attack.player, attack.rival
    if play.state.seats[rival].stands:
        interruptible(play, attack, note("attacks", player=player, rival=rival))
    elif play.state.would_gain_gem(player, rival):
        interruptible(play, attack, note("goes_to_rob", player=player, rival=rival))
    else:
        _loot(play, attack)


def fight(play: Play, task: Task) -> None:
    state, player, rival = play.state, task.player, task.rival
    if not state.seats[rival].stands:
        _loot(play, task)
        return
    contests = odds.duels(state, player, rival, state.cards.get(task.card))
    contest = contests.get(task.stat) or odds.best(contests)
    result = _roll_off(play, contest, player, play.d10("defence", rival), rival)
    _spend_boosts(state, rival, contest.defence)
    if not result:
        play.log(note("stall"), player, rival)
        return
    winner, loser = (player, rival) if result > 0 else (rival, player)
    play.log(note("duel_won", player=winner), player, rival)
    piles.wound(play, loser, 1 + state.law("defeat"))
    if result > 0:
        questions.ask_for_prize(play, task)


def offer_challenge(play: Play, task: Task) -> None:
    """The free attack that comes with the whole Gem."""
    seat = play.state.seats[task.player]
    if (card := pending(play.state, "declare", "resolve")) and card.kind == "declare":
        # That card was declared first.
        play.state.replace_task(card, card, task)
    elif seat.challenge == "no":
        play.log(note("challenge_declined", player=task.player), task.player)
    elif seat.has_gem:
        declare_challenge(play, task.player, seat.challenge)


def declare_challenge(play: Play, player: PlayerId, stat: str) -> None:
    what = note("challenges", player=player, nemesis=play.state.cards[play.state.nemesis].name)
    interruptible(play, Task(kind="challenge", player=player, stat=stat), what)


def challenge(play: Play, task: Task) -> None:
    state, player = play.state, task.player
    if not state.seats[player].has_gem:
        play.log(note("challenge_lapses", player=player), player)
        return
    contests, nemesis = odds.challenges(state, player), state.cards[state.nemesis].name
    contest = contests.get(task.stat) or odds.best(contests)
    if contest.defender_rolls:
        result = _roll_off(play, contest, player, play.d10("nemesis"), nemesis)
    else:
        result = 1 if _test(play, player, contest.attack, "attack", contest.defence.value) else -1
    if result > 0:
        state.winners, state.ending = (player,), note("won_by_challenge", player=player, nemesis=nemesis)
    elif result < 0:
        play.log(note("challenge_lost", player=player), player)
        piles.wound(play, player, FULL_SOUL)
    else:
        play.log(note("stall"), player)


def _roll_off(play: Play, contest: odds.Contest, player: PlayerId, defence_die: int, defender: object) -> int:
    attack, defence, ties = contest.attack, contest.defence, contest.ties
    die = play.d10("attack", player)
    result = odds.outcome(attack, die, defence, defence_die, ties)
    rolls = {"attack": _roll(attack, die), "defence": _roll(defence, defence_die)}
    play.log(note("rolled_off", player=player, rival=defender, **rolls))
    if result and not odds.outcome(attack, die, defence, defence_die, "stall"):
        play.log(note("tie_broken"))
    elif result and result * (die + attack.added - defence_die - defence.added) <= 0:
        winners_die = die if result > 0 else defence_die
        play.log(note("natural_wins" if winners_die == 10 else "natural_loses"))
    _spend_boosts(play.state, player, attack)
    return result


def _roll(side: odds.Side, die: int) -> Note:
    added = f"{side.value} {side.extra:+}" if side.extra else str(side.value)
    kind = "roll_natural" if die in (1, 10) else "roll_plain"
    return note(kind, stat=side.stat, added=added, die=die, total=side.added + die)


def _spend_boosts(state: State, player: PlayerId, side: odds.Side) -> None:
    seat = state.seats[player]
    seat.boosts = tuple(boost for boost in seat.boosts if not boost.covers(side.stat))
