"""The turn's event: the roll, the battles it strikes, and the hirelings that it offers."""

from collections.abc import Sequence
from itertools import count

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import PlayerId, Refusal, Wait
from pbm.games.ludus.city.control import draw_lots
from pbm.games.ludus.city.modifiers import context_for
from pbm.games.ludus.figures import figures_of
from pbm.games.ludus.state import Offer, Play, State
from pbm.games.mordheim.market import free_recruits
from pbm.games.mordheim.post_battle import injuries

OFFER_SPECS = (OrderSpec("ACCEPT", group="offer"), OrderSpec("DECLINE", group="offer"))


def roll_event(play: Play) -> None:
    state = play.state
    if len(state.events_spent) >= len(figures_of(play.state).events):
        state.events_spent = []
    rolls = (figures_of(play.state).event_rolled(play.dice.d66(f"event/{attempt}")) for attempt in count(1))
    state.turn.event = next(event for event in rolls if event not in state.events_spent)
    state.events_spent.append(state.turn.event)
    offer_hireling(play)


def places_struck(play: Play, fights: dict[str, list[PlayerId]]) -> list[str]:
    event = figures_of(play.state).events[play.state.turn.event]
    board = play.state.board
    eligible = [
        place
        for place, players in fights.items()
        if (len(players) == 2 or not event.two_sided) and event.near in ("", place, *board.neighbours(place))
    ]
    if event.battles == "one" and eligible:
        return [play.dice.pick(f"event-battle/{'+'.join(eligible)}", eligible)]
    return eligible if event.battles == "every" else []


def offer_hireling(play: Play) -> None:
    """To the lowest rating, then the poorest, among the warbands that do not have him."""
    state = play.state
    hireling = figures_of(play.state).events[state.turn.event].hireling
    wealth = {
        player: (band.frozen_rating, band.shards, band.gold)
        for player, band in state.playing.items()
        if hireling not in band.hirelings
    }
    state.turn.offer = None
    if hireling and wealth:
        lowest = min(wealth.values())
        player = draw_lots(play, "hireling", [player for player in wealth if wealth[player] == lowest])
        state.turn.offer = Offer(hireling=hireling, player=player)
        play.log(player, _offered(state, player, hireling))


def pass_offer_on(play: Play) -> None:
    """A paper warband may turn out to have the hireling already."""
    offer = play.state.turn.offer
    if offer and offer.hireling in play.state.bands[offer.player].hirelings:
        offer_hireling(play)
        if passed := play.state.turn.offer:
            play.tell(_offered(play.state, passed.player, passed.hireling), passed.player)


def offer_wait(state: State) -> Wait | None:
    """Only a warband that could pay has a choice to make."""
    offer = state.turn.offer
    if not offer or offer.accepted is not None:
        return None
    price = _price(state, offer.hireling)
    best_gain = max(outcome.gold for base in figures_of(state).bases.values() for outcome in base.outcomes)
    if state.bands[offer.player].gold + best_gain < price:
        return None
    what = note("owes_offer", hireling=offer.hireling, amount=price)
    return Wait(f"offer/{state.turn.number}/{offer.player}", what, (offer.player,), "totals")


def answer_offer(play: Play, player: PlayerId, orders: Sequence[Order]) -> None:
    offer = play.state.turn.offer
    if not offer or offer.player != player:
        raise Refusal(note("no_offer"), orders[0].line)
    if len({one.word for one in orders}) > 1:
        raise Refusal(note("accept_or_decline"), orders[0].line, kind="ambiguous")
    offer.accepted = orders[0].word == "ACCEPT"
    kind = "offer_accepted" if offer.accepted else "offer_declined"
    play.answer.append(note(kind, hireling=offer.hireling, amount=_price(play.state, offer.hireling)))


def resolve_offer(play: Play) -> None:
    offer = play.state.turn.offer
    if not offer:
        return
    band, price = play.state.bands[offer.player], _price(play.state, offer.hireling)
    context, hireling = context_for(play, offer.player), play.state.rulebook.hirelings[offer.hireling]
    if offer.accepted is False or band.gold < price:
        context.say(note("log_hireling_strikes" if band.roster else "log_hireling_unpaid", hireling=offer.hireling))
        if band.roster:
            injuries.injure_at_random(context, heroes_only=True)
        return
    band.enter(-price, note("ledger_hireling", hireling=offer.hireling))
    if band.roster:
        context.say(
            note("recruited", name=free_recruits.join(context, hireling).name, unit=hireling.label, amount=price)
        )
    else:
        band.hirelings.append(offer.hireling)
        band.rating += hireling.rating
        context.say(note("log_hireling_paid", hireling=offer.hireling, amount=price, rating=hireling.rating))


def _offered(state: State, player: PlayerId, hireling: str) -> Note:
    kind = "log_offered_roster" if state.bands[player].roster else "log_offered"
    return note(kind, hireling=hireling, amount=_price(state, hireling), example=order("HIRELINGS", hireling))


def _price(state: State, hireling: str) -> int:
    return state.rulebook.hirelings[hireling].cost + state.rulebook.hirelings[hireling].upkeep
