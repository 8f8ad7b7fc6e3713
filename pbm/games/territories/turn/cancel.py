"""CANCEL: a player takes back whatever has not yet been carried out."""

from pbm.engine.notes import note
from pbm.engine.protocol import PlayerId, Refusal
from pbm.games.territories.state import Play


def withdraw(play: Play, player: PlayerId) -> None:
    state, now = play.state, play.state.round
    if not (band := state.players.get(player)):
        raise Refusal(note("not_playing", player=player))
    if state.phase == "move" and player in now.heard:
        now.heard.remove(player)
        now.moves.pop(player, None)
        band.defence = None
        play.answer.append(note("move_withdrawn", turn=now.number))
    elif state.phase == "defence" and band.defence is not None:
        band.defence = None
        play.answer.append(note("defence_withdrawn"))
    if player in now.challenges and not now.battle_of(player):
        del now.challenges[player]
        play.answer.append(note("challenge_withdrawn"))
    for ally in (ally for ally in band.allies if ally not in band.friends):
        band.friends.append(ally)
        play.answer.append(note("secret", what=note("alliance_kept", player=ally)))
    if band.basket:
        band.basket = []
        now.purchases.pop(f"{state.phase}/{player}", None)
        play.answer.append(note("shopping_dropped"))
    if not play.answer:
        raise Refusal(note("no_move_to_withdraw"))
