"""Physical dice that the GM enters."""

import re
from dataclasses import asdict
from itertools import takewhile

from pbm.engine.dice import PhysicalRoll, RollSpec, label_part
from pbm.engine.notes import note
from pbm.engine.protocol import Refusal
from pbm.engine.text import folded_words, tokens
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.runtime.shared_words import NONE

_LONGEST_NUMBER = 6


@handles("ROLL")
def enter_roll(request: OrderRequest) -> None:
    campaign = request.referee.campaign
    if spec := next((spec for spec in request.referee.game.rolls if spec.name == request.values[0]), None):
        entered = _physical_roll(request, spec)
        ahead = sum(roll["key"] == entered.key for roll in campaign.physical_rolls)
        campaign.physical_rolls = [*campaign.physical_rolls, asdict(entered)]
        shown = request.order.model_copy(update={"reason": ""})
        request.say(note("roll_entered_behind" if ahead else "roll_entered", order=shown, n=ahead))
    elif request.values == (NONE,):
        campaign.physical_rolls = []
        request.say(note("rolls_cleared"))
    else:
        raise Refusal(note("usage_roll"))
    campaign.save()


def _physical_roll(request: OrderRequest, spec: RollSpec) -> PhysicalRoll:
    name, *rest = request.values
    names_player = len(rest) > 1 and rest[0] in request.referee.players
    if names_player != spec.per_player:
        raise Refusal(note("roll_needs_player" if spec.per_player else "roll_has_no_player", roll=name))
    typed = " ".join(rest[names_player:])
    words = folded_words(typed)
    # The digit of a name such as BS1 is no die.
    apart = folded_words(re.sub(r"(?<=[^\W\d])\d+", "", typed))
    numbers = list(takewhile(lambda word: word.isdecimal() and len(word) <= _LONGEST_NUMBER, reversed(apart)))[::-1]
    subject = words[: len(words) - len(numbers)]
    if bool(subject) != spec.subject or not numbers:
        raise Refusal(note("roll_needs_subject" if spec.subject else "usage_roll", roll=name))
    faces = spec.faces_from([int(number) for number in numbers])
    if faces is None:
        raise Refusal(note(f"roll_impossible_{spec.reading}", roll=name, count=spec.count or "1–2", sides=spec.sides))
    key = [name, *rest[:names_player]]
    if subject:
        # A misspelt name would wait for ever, while pbm rolled in its place.
        referee = request.referee
        meant = referee.game.roll_subject(referee.state, rest[0], typed[: tokens(typed)[len(subject) - 1].end])
        request.say(note("roll_is_for", name=meant))
        key.append(label_part(meant))
    return PhysicalRoll("/".join(key), faces)
