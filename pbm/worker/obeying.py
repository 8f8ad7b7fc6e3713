"""Carries out orders whose sender is beyond doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import takewhile

from pbm.engine.dice import PhysicalRoll, label_part
from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import GM, Input, LastTurn, Option, Orders, Refusal, Resolve, Viewer
from pbm.engine.reading import Group, Reading, groups_of
from pbm.engine.text import fold, phrase
from pbm.store import journal
from pbm.worker import deadlines
from pbm.worker.answer import Answer, Failure
from pbm.worker.referee import Referee
from pbm.worker.shared_words import CLEAR_ROLLS, QUESTIONS, specs_of

_MOST_CHOICES = 4
_GM_INPUTS: dict[str, Input] = {"RESOLVE": Resolve(), "FINISH": LastTurn()}


def groups_in(referee: Referee, speaker: Viewer, reading: Reading) -> Iterator[Group]:
    """Each of the GM's lines stands alone, in the order written."""
    if speaker is GM:
        return (Group(one.word, [one]) for one in reading.orders)
    # The game's own specs come last here, so that its group takes a word that both have.
    specs = [spec for spec in specs_of(referee.game) if spec.open_to(gm=False)]
    own = {spec.word: spec for spec in referee.game.orders if spec.open_to(gm=False)}
    return groups_of(reading, [own.get(spec.word, spec) for spec in specs])


def sound_groups(referee: Referee, speaker: Viewer, reading: Reading, answer: Answer) -> list[Group]:
    """The groups in which every line could be read. The rest go into the answer."""
    groups = list(groups_in(referee, speaker, reading))
    fatal = {problem.line: group for group in groups for problem in group.problems}
    for problem in reading.problems:
        if group := fatal.get(problem.line):
            choices = _nearest_options(referee, speaker, group) if problem is group.problems[-1] else []
            answer.failures.append(Failure(problem.line, problem.why, choices))
        elif problem.kind != "doubtful":
            answer.failures.append(Failure(problem.line, problem.why))
        else:
            answer.ignored.append(problem)
    answer.not_applied += [one for group in groups if group.problems for one in group.orders]
    return [group for group in groups if not group.problems]


def _nearest_options(referee: Referee, speaker: Viewer, group: Group) -> list[Option]:
    """The legal orders of this group that share the most with what could be read of it."""
    words = {spec.word for spec in referee.game.orders if spec.group == group.name}
    typed = {word for problem in group.problems for word in phrase(problem.line)}
    typed |= {fold(value) for one in group.orders for value in one.values}
    options = [option for option in referee.game.options(referee.state, speaker or "") if option[0].word in words]
    options.sort(key=lambda option: -sum(fold(value) in typed for one in option for value in one.values))
    return options[:_MOST_CHOICES]


def input_for(speaker: Viewer, orders: Sequence[Order]) -> Input | None:
    """What the game is given once these orders are confirmed; None where the worker carries them out alone."""
    word = orders[0].word
    return (
        None
        if word in (*QUESTIONS, "WAIT", "ROLL")
        else _GM_INPUTS.get(word) or Orders(speaker, orders, confirmed=True)
    )


def obey(
    referee: Referee, speaker: Viewer, orders: Sequence[Order], answer: Answer, confirmed: bool = False
) -> Refusal | None:
    """Carries out one group, or returns why not."""
    first, turn = orders[0], referee.campaign.turn
    if first.word in QUESTIONS:
        answer.wants_position = True
        answer.wants_help |= first.word == "HELP"
        return None
    outcome = _outcome(referee, Orders(speaker, orders, confirmed), answer)
    if isinstance(outcome, Refusal):
        outcome.line = outcome.line or first.line
        return outcome
    answer.said += outcome
    answer.slips += [one for one in orders if one.guessed]
    if speaker is GM:
        journal.record(referee.campaign, turn, referee.club.now, journal.INTERVENTION, note("gm_ordered", order=first))
    return None


def _outcome(referee: Referee, given: Orders, answer: Answer) -> list[Note] | Refusal:
    speaker, first = given.speaker, given.orders[0]
    if first.word == "WAIT" and speaker:
        stands = deadlines.stop_early_close(referee, speaker)
        return [stands] if stands else Refusal(note("nothing_to_wait_for"))
    if first.word == "ROLL":
        return _enter_roll(referee, first)
    if first.word in _GM_INPUTS and referee.finished:
        return Refusal(note("campaign_over"))
    if first.word == "RESOLVE" and answer.failures:
        return Refusal(note("resolve_after_failure"))
    closing = note("phase_closed", turn=referee.campaign.turn, phase=referee.campaign.phase)
    outcome = referee.play(_GM_INPUTS.get(first.word) or given)
    return [closing, *outcome] if first.word == "RESOLVE" and not isinstance(outcome, Refusal) else outcome


def _enter_roll(referee: Referee, given: Order) -> list[Note] | Refusal:
    campaign = referee.campaign
    name, *rest = given.values
    spec = next((spec for spec in referee.game.rolls if spec.name == name), None)
    if spec is None:
        if name != CLEAR_ROLLS or rest:
            return Refusal(note("usage_roll"))
        campaign.physical_rolls = []
        campaign.save()
        return [note("rolls_cleared")]
    names_player = len(rest) > 1 and any(seat.player == rest[0] for seat in referee.seats)
    if names_player != spec.per_player:
        return Refusal(note("roll_needs_player" if spec.per_player else "roll_has_no_player", roll=name))
    words = phrase(" ".join(rest[names_player:]))
    subject = tuple(takewhile(lambda word: not word.isdecimal(), words))
    numbers = words[len(subject) :]
    if bool(subject) != spec.subject or not numbers or not all(word.isdecimal() and len(word) < 7 for word in numbers):
        return Refusal(note("roll_needs_subject" if spec.subject else "usage_roll", roll=name))
    faces = spec.faces_from([int(number) for number in numbers])
    if faces is None:
        return Refusal(note(f"roll_impossible_{spec.reading}", roll=name, count=spec.count, sides=spec.sides))
    entered = PhysicalRoll("/".join(filter(None, [name, *rest[:names_player], label_part(" ".join(subject))])), faces)
    ahead = sum(roll["key"] == entered.key for roll in campaign.physical_rolls)
    campaign.physical_rolls = [*campaign.physical_rolls, asdict(entered)]
    campaign.save()
    return [
        note("roll_entered_behind" if ahead else "roll_entered", order=given.model_copy(update={"reason": ""}), n=ahead)
    ]
