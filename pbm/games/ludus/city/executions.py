"""Captives put to death for a foothold, by the controller of the Executioner's Square."""

from pbm.engine.notes import note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import GM, PlayerId, Refusal
from pbm.games.ludus.city.control import controlled_by
from pbm.games.ludus.city.modifiers import context_for
from pbm.games.ludus.figures import figures_of
from pbm.games.ludus.state import Play, State
from pbm.games.mordheim.post_battle import captives
from pbm.games.mordheim.warband.totals import MOST_HEROES

EXECUTE_SPEC = OrderSpec("EXECUTE", ["section+"], "battle", repeatable=True)


def execution_sites(state: State, player: PlayerId) -> list[str]:
    """The districts where an execution could give this warband a foothold."""
    squares = [section for section in controlled_by(state, player) if figures_of(state).sections[section].executions]
    near = (section for square in squares for section in (square, *state.board.neighbours(square)))
    return [section for section in near if figures_of(state).sections[section].kind == "district"]


def take_order(play: Play, player: PlayerId, orders: list[Order]) -> None:
    """One section for each captive. A later mail replaces those that have not been carried out."""
    state, line = play.state, orders[0].line
    places, allowed = [place for one in orders for place in one.values], execution_sites(state, player)
    if not allowed:
        raise Refusal(note("no_scaffold"), line)
    if not set(places) <= set(allowed):
        raise Refusal(note("execution_too_far", places=allowed), line)
    if len(places) > MOST_HEROES:
        raise Refusal(note("too_many_heroes", most=MOST_HEROES), line)
    state.turn.sentences[player] = places
    play.answer.append(note("execution_ordered", places=places))


def carry_out(play: Play) -> None:
    for player, places in play.state.turn.sentences.items():
        band = play.state.bands[player]
        for choice in [choice for choice in band.choices if choice.kind == "captive"][: len(places)]:
            band.choices.remove(choice)
            what = note("captive_executed", name=choice.question.values["name"], captor=player)
            if captives.remove_captive(context_for(play, player), choice, what):
                play.state.turn.executed.setdefault(player, []).append(places.pop(0))


def grant_footholds(play: Play, player: PlayerId) -> None:
    """A captive from a warband on paper is taken on the captor's word, and the other side and the GM are told."""
    state, turn, band = play.state, play.state.turn, play.state.bands[player]
    battle, places = turn.battle_of(player), list(turn.executed.get(player, []))
    if sentences := turn.sentences.get(player):
        fought = battle and battle.result and battle.result.was_fought and player in battle.present
        foes = [foe for foe in battle.present if foe != player] if battle and fought else []
        if on_paper := [foe for foe in foes if not state.bands[foe].roster]:
            places += sentences
            play.tell(note("execution_on_word", player=player, n=len(sentences)), *on_paper, GM)
        else:
            play.log(player, note("log_no_captive"))
    for place in places:
        band.set_footholds(place, band.footholds_at(place) + 1)
        play.log(player, note("log_execution", place=place, now=band.footholds_at(place)))
