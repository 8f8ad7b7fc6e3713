"""A warband's open choices, and the orders that answer them."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order
from pbm.engine.protocol import Refusal
from pbm.engine.text import folded_words
from pbm.games.mordheim.market import free_recruits
from pbm.games.mordheim.post_battle import captives, experience, exploration, injuries, locations
from pbm.games.mordheim.tables.names import WORDS, Index, Label, Named, joined, word_in, worded_order
from pbm.games.mordheim.tables.rulebook import Rulebook
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.learning import open_skills, open_spells
from pbm.games.mordheim.warband.members import clean_name, learn_skill, learn_spell, member_and_rest, rename, say_if_cut
from pbm.games.mordheim.warband.pending import Choice
from pbm.games.mordheim.warband.roster import Member
from pbm.games.mordheim.warband.text_orders import WarbandSpec, roster_of
from pbm.games.mordheim.warband.warband import Warband

_ANSWER_HANDLERS: dict[str, Callable[[WarbandContext, Choice, str], None]] = {
    "stat": experience.answer_stat,
    "advance": experience.answer_reroll,
    "successor": experience.answer_successor,
    "awaken": free_recruits.answer_awakening,
    "dice": exploration.answer_dice,
    "location": locations.answer_location,
    "bout": injuries.answer_pit_fight,
    "captive": captives.answer_captive,
    "ransom": captives.answer_ransom,
    "gift": free_recruits.answer_free_recruit,
    "reinforcement": free_recruits.answer_reinforcement,
}
_EXAMPLE_RANSOM = "20"
_MOST_OFFERED = 6


def as_order(choice: Choice, answer: Named) -> Order:
    amount = _EXAMPLE_RANSOM if answer.id == "ransom" else ""
    return worded_order("CHOOSE", joined([str(choice.number), answer.label, amount]))


def describe(choice: Choice) -> Note:
    default = next(answer for answer in choice.answers if answer.id == choice.default)
    return note(
        "choice",
        number=choice.number,
        question=choice.question,
        answers=[answer.label for answer in choice.answers],
        example=as_order(choice, min(choice.answers, key=lambda answer: (answer.id != "ransom", answer is default))),
        default=default.label,
    )


def questions(context: WarbandContext) -> list[Note]:
    """The open choices, and for each member who is owed a skill, those that he may take."""
    said = [*map(describe, context.band.choices)]
    for member in _owed_skills(context):
        if skills := [skill.label for skill in open_skills(context.rulebook, context.roster, member)]:
            example = _skill_order("SKILL", member, skills[0])
            said.append(note("skills_offered", name=member.name, n=member.owed_skills, skills=skills, example=example))
        if open_spells(context.rulebook, context.roster, member):
            said.append(note("spell_offered", name=member.name, example=_spell_order(member)))
    return said


def _owed_skills(context: WarbandContext) -> list[Member]:
    return [member for member in context.roster.members if member.owed_skills] if context.band.roster else []


def _skill_order(word: str, member: Member, what: Label) -> Order:
    return worded_order(word, joined([f"{member.name}:", what]))


def _spell_order(member: Member) -> Order:
    return _skill_order("SPELL", member, WORDS["roll"].label)


def legal_skills(context: WarbandContext) -> list[list[Order]]:
    """For each member who is owed a skill, all that he may take for it."""
    rulebook = context.rulebook
    return [
        [_skill_order("SKILL", member, skill.label) for skill in open_skills(rulebook, context.roster, member)]
        + ([_spell_order(member)] if open_spells(rulebook, context.roster, member) else [])
        for member in _owed_skills(context)
    ]


def legal_answers(context: WarbandContext, only: Choice | None = None) -> list[Order]:
    """A few answers to each open choice. Those that cost gold or need room are tried first."""
    found = []
    for choice in [only] if only else context.band.choices:
        for answer in choice.answers[: _MOST_OFFERED - 1] + choice.answers[_MOST_OFFERED - 1 :][-1:]:
            try:
                if choice.kind in ("gift", "reinforcement"):
                    _ANSWER_HANDLERS[choice.kind](context.dry_run_copy(), choice, answer.id)
            except Refusal:
                continue
            if (choice.kind, answer.id) != ("ransom", "yes") or context.purse >= choice.details["amount"]:
                found.append(as_order(choice, answer))
    return found


def take_defaults(context: WarbandContext, only_shown: bool = False) -> None:
    """A default may raise another question, which has a default too."""
    while choice := next((one for one in context.band.choices if one.shown or not only_shown), None):
        context.band.choices.remove(choice)
        default = next(answer for answer in choice.answers if answer.id == choice.default)
        context.say(note("choice_defaulted", number=choice.number, answer=default.label))
        try:
            _ANSWER_HANDLERS[choice.kind](context, choice, choice.default)
        except Refusal as refusal:
            context.say(refusal.why)


def carry_out(context: WarbandContext, given: Order) -> None:
    next(spec for spec in CHOICE_SPECS if spec.word == given.word).handler(context, given)


def _member_and_text(context: WarbandContext, given: Order) -> tuple[Member, str]:
    member, text = member_and_rest(context.rulebook, roster_of(context.band), given.values[0])
    if not folded_words(text):
        raise Refusal(note(f"usage_{given.word.lower()}"), kind="unreadable")
    return member, text


def _learn_skill(context: WarbandContext, given: Order) -> None:
    learn_skill(context, *_member_and_text(context, given))


def _learn_spell(context: WarbandContext, given: Order) -> None:
    learn_spell(context, *member_and_rest(context.rulebook, roster_of(context.band), given.values[0]))


def _rename(context: WarbandContext, given: Order) -> None:
    rename(context, *_member_and_text(context, given))


def _recognise_member_line(rulebook: Rulebook, band: Warband | None, given: Order) -> Order | None:
    member_and_rest(rulebook, roster_of(band), given.values[-1])
    # What follows the name may be anything, so only a colon tells it from chat.
    return given if ":" in given.values[-1] else None


def _recognise_answer(rulebook: Rulebook, band: Warband | None, given: Order) -> Order | None:
    return given if band and _find_choice(rulebook, band, given.values[-1]) else None


def _find_choice(rulebook: Rulebook, band: Warband, text: str) -> tuple[Choice, str]:
    """By its number, by the member that it is about, or because no other has this answer."""
    choices = band.choices
    if not choices:
        raise Refusal(note("no_choice_open"))
    numbered = re.fullmatch(r"\W*([0-9]{1,4})\b[\s.:,)=-]*(.*)", text)
    if numbered and (found := [choice for choice in choices if choice.number == int(numbered[1])]):
        return found[0], numbered[2]
    fitting = [] if numbered else [one for one in choices if _answers(one, text) or _demand(one, text)]
    if len(fitting) == 1:
        return fitting[0], text
    if not numbered and band.roster and not (fitting and len(folded_words(text)) == 1):
        member, rest = member_and_rest(rulebook, band.roster, text)
        if found := [choice for choice in choices if choice.member == member.key]:
            return found[0], rest
    raise Refusal(note("which_choice", numbers=[choice.number for choice in choices]), kind="ambiguous")


def questions_answered(rulebook: Rulebook, band: Warband, orders: Sequence[Order]) -> Iterator[Note]:
    """A number alone does not tell a player what they are about to answer."""
    for given in (one for one in orders if one.word == "CHOOSE"):
        with suppress(Refusal):
            choice, _ = _find_choice(rulebook, band, given.values[0])
            yield note("would_answer", number=choice.number, question=choice.question)


def _answers(choice: Choice, text: str) -> list[Named]:
    return Index(choice.answers).find(text.partition(":")[0], partly=choice.kind not in ("dice", "advance", "stat"))


def _demand(choice: Choice, text: str) -> str:
    """The digits of "ransom 30", where that is an answer."""
    demand = re.fullmatch(r"(\D+?)\W*([0-9]{1,4})\b\D*", text)
    is_ransom = demand and word_in(demand[1], ["ransom"]) and any(answer.id == "ransom" for answer in choice.answers)
    return demand[2] if demand and is_ransom else ""


def _choose(context: WarbandContext, given: Order) -> None:
    choice, text = _find_choice(context.rulebook, context.band, given.values[0])
    if amount := _demand(choice, text):
        context.band.choices.remove(choice)
        captives.demand_ransom(context, choice, int(amount))
        return
    found = _answers(choice, text)
    if len(found) != 1 or found[0].id == "ransom":
        raise Refusal(note("not_an_answer", typed=text, choice=describe(choice)), kind="unreadable")
    context.band.choices.remove(choice)
    # The advance that follows names its characteristic.
    if choice.kind != "stat":
        context.say(note("answer_noted", number=choice.number, answer=found[0].label))
    if choice.kind == "gift":
        typed, _, name = text.strip().partition(":")
        name = clean_name(name if folded_words(name) else typed[:1].upper() + typed[1:])
        free_recruits.answer_free_recruit(context, choice, found[0].id, name)
        say_if_cut(context, name)
    else:
        _ANSWER_HANDLERS[choice.kind](context, choice, found[0].id)


_choice = partial(WarbandSpec, forms=["text"], group="choices", repeatable=True, any_turn=True)
CHOICE_SPECS = (
    _choice("CHOOSE", handler=_choose, recognise=_recognise_answer),
    _choice("SKILL", handler=_learn_skill, recognise=_recognise_member_line),
    _choice("SPELL", handler=_learn_spell, recognise=_recognise_member_line),
    _choice("RENAME", handler=_rename, recognise=_recognise_member_line),
)
