"""A few lines that a player writes for the turn's gazette."""

from collections.abc import Sequence
from typing import Any

from pbm.engine.notes import note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import PlayerId, Refusal
from pbm.games.mordheim.campaign.state import CampaignPlay, Letter

# In characters. Twelve such letters still leave room for the rest of the page.
LONGEST_LETTER = 240
LETTER_SPEC = OrderSpec("GAZETTE", ["choice=none", "text"], any_turn=True, prose=True)


def take_letter(play: CampaignPlay[Any], player: PlayerId, orders: Sequence[Order]) -> None:
    """Each player has one a turn, so a later one replaces the earlier."""
    record, given = play.state.record, orders[-1]
    text = " ".join(given.values[0].split())
    if player not in play.state.playing:
        raise Refusal(note("letter_too_early"), given.line)
    if len(text) > LONGEST_LETTER:
        raise Refusal(note("letter_too_long", length=len(text), most=LONGEST_LETTER), given.line)
    earlier = record.letters.pop(player, None)
    if text == "none":
        play.answer.append(note("letter_withdrawn", turn=record.number))
        return
    battle = record.battle_of(player)
    record.letters[player] = Letter(text=text, place=battle.place if battle else "")
    play.answer.append(note("letter_replaced" if earlier else "letter_taken", turn=record.number, text=text))
