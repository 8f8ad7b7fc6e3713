"""Answers to a warband's open choices, skills that wait for a name, and new names."""

import re
from collections.abc import Callable

from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec
from pbm.engine.protocol import Refusal
from pbm.engine.text import phrase, tokens
from pbm.games.mordheim import captives, experience, exploration, gifts, injuries, locations
from pbm.games.mordheim.book import Book
from pbm.games.mordheim.desk import Desk
from pbm.games.mordheim.names import Index, Label, Named, joined, plain, skill_label, word_in
from pbm.games.mordheim.pending import Choice
from pbm.games.mordheim.roster import LONGEST_NAME, Member, Roster
from pbm.games.mordheim.warband import Warband

CHOICE_SPECS = tuple(
    OrderSpec(word, ["text"], "choices", repeatable=True, any_turn=True)
    for word in ("CHOOSE", "SKILL", "SPELL", "RENAME")
)
_SETTLERS: dict[str, Callable[[Desk, Choice, str], None]] = {
    "stat": experience.settle_stat,
    "advance": experience.settle_reroll,
    "dice": exploration.settle_dice,
    "location": locations.settle_location,
    "bout": injuries.settle_bout,
    "captive": captives.settle_fate,
    "ransom": captives.settle_ransom,
    "gift": gifts.settle_gift,
    "reinforcement": gifts.settle_reinforcement,
}
_LONGEST_SKILL = 60
_MOST_OFFERED = 6


def worded_order(word: str, text: Label) -> Order:
    return Order(word=word, values=(text["en"],), worded=tuple(text.items()))


def as_order(choice: Choice, answer: Named) -> Order:
    return worded_order("CHOOSE", joined([str(choice.number), answer.label, "20" if answer.id == "ransom" else ""]))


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


def open_questions(band: Warband) -> list[Note]:
    owed = [member for member in band.roster.members if member.owed_skills] if band.roster else []
    skills = [note("skill_owed", name=member.name, n=member.owed_skills) for member in owed]
    return [*map(describe, band.choices), *skills]


def legal_answers(desk: Desk, only: Choice | None = None) -> list[Order]:
    """A few answers to each open choice. Those that cost gold or need room are tried first."""
    found = []
    for choice in [only] if only else desk.band.choices:
        for answer in choice.answers[: _MOST_OFFERED - 1] + choice.answers[_MOST_OFFERED - 1 :][-1:]:
            try:
                if choice.kind in ("gift", "reinforcement"):
                    _SETTLERS[choice.kind](desk.stand_in(), choice, answer.id)
            except Refusal:
                continue
            if (choice.kind, answer.id) != ("ransom", "yes") or desk.purse >= choice.details["amount"]:
                found.append(as_order(choice, answer))
    return found


def take_defaults(desk: Desk, only_shown: bool = False) -> None:
    """A default may raise another question, which has a default too."""
    while choice := next((one for one in desk.band.choices if one.shown or not only_shown), None):
        desk.band.choices.remove(choice)
        default = next(answer for answer in choice.answers if answer.id == choice.default)
        desk.say(note("choice_defaulted", number=choice.number, answer=default.label))
        try:
            _SETTLERS[choice.kind](desk, choice, choice.default)
        except Refusal as refusal:
            desk.say(refusal.why)


def carry_out(desk: Desk, given: Order) -> None:
    if given.word == "CHOOSE":
        _choose(desk, given.values[0])
        return
    if not desk.band.roster:
        raise Refusal(note("roster_is_on_paper"))
    member, text = member_and_rest(desk.book, desk.roster, given.values[0])
    if not phrase(text):
        raise Refusal(note(f"usage_{given.word.lower()}"), kind="unreadable")
    if given.word == "RENAME":
        rename(desk, member, text)
    else:
        _learn(desk, member, text[:_LONGEST_SKILL], given.word == "SPELL")


def member_and_rest(book: Book, roster: Roster, text: str) -> tuple[Member, str]:
    """Splits "Hans: Mighty Blow", with or without its colon."""
    name, colon, rest = text.partition(":")
    if colon and roster.matches(book, name):
        return roster.named(book, name), rest.strip()
    ends = [token.end for token in tokens(text)]
    for end in reversed(ends):
        if member := next((one for one in roster.members if phrase(one.name) == phrase(text[:end])), None):
            return member, text[end:].strip(" ,:=-–")
    first = ends[0] if ends else 0
    return roster.named(book, name if colon else text[:first]), text[first:].strip(" ,:=-–")


def clean_name(text: str) -> str:
    """Without the marks that separate the parts of an order."""
    return " ".join(re.sub(r"[,;:|]", " ", text).split())[:LONGEST_NAME]


def rename(desk: Desk, member: Member, text: str) -> None:
    name = clean_name(text)
    if not phrase(name) or any(phrase(m.name) == phrase(name) for m in desk.roster.members if m is not member):
        raise Refusal(note("name_taken", name=name))
    desk.say(note("renamed", before=member.name, name=name))
    member.name = name


def _learn(desk: Desk, member: Member, name: str, is_spell: bool) -> None:
    known = member.spells if is_spell else member.skills
    label = plain(name) if is_spell else skill_label(name)
    if phrase(name) in map(phrase, known) or label in map(skill_label, known):
        raise Refusal(note("skill_known", name=member.name, skill=label))
    # A caster's first spell comes with him, and is rolled at the table.
    if member.owed_skills:
        member.owed_skills -= 1
    elif not is_spell or member.spells or member.role == "group":
        raise Refusal(note("no_skill_owed", name=member.name))
    known.append(name)
    desk.say(note("skill_learnt", name=member.name, skill=label))


def find_choice(desk: Desk, text: str) -> tuple[Choice, str]:
    """By its number, by the member that it is about, or because no other is open."""
    choices = desk.band.choices
    if not choices:
        raise Refusal(note("no_choice_open"))
    numbered = re.fullmatch(r"\W*([0-9]{1,4})\b[\s.:,)=-]*(.*)", text)
    if numbered and (found := [choice for choice in choices if choice.number == int(numbered[1])]):
        return found[0], numbered[2]
    if not numbered and len(choices) == 1 and _answers(choices[0], text):
        return choices[0], text
    if not numbered and desk.band.roster:
        member, rest = member_and_rest(desk.book, desk.roster, text)
        if found := [choice for choice in choices if choice.member == member.key]:
            return found[0], rest
    raise Refusal(note("which_choice", numbers=[choice.number for choice in choices]), kind="ambiguous")


def _answers(choice: Choice, text: str) -> list[Named]:
    return Index(choice.answers).find(text.partition(":")[0], partly=choice.kind not in ("dice", "advance", "stat"))


def _choose(desk: Desk, text: str) -> None:
    choice, text = find_choice(desk, text)
    demand = re.fullmatch(r"(\D+?)\W*([0-9]{1,4})\b\D*", text)
    if demand and word_in(demand[1], ["ransom"]) and any(answer.id == "ransom" for answer in choice.answers):
        desk.band.choices.remove(choice)
        captives.demand_ransom(desk, choice, int(demand[2]))
        return
    found = _answers(choice, text)
    if len(found) != 1 or found[0].id == "ransom":
        raise Refusal(note("not_an_answer", typed=text, choice=describe(choice)), kind="unreadable")
    desk.band.choices.remove(choice)
    desk.say(note("choice_made", number=choice.number, answer=found[0].label))
    if choice.kind == "gift":
        typed, _, name = text.strip().partition(":")
        gifts.settle_gift(
            desk, choice, found[0].id, clean_name(name if phrase(name) else typed[:1].upper() + typed[1:])
        )
    else:
        _SETTLERS[choice.kind](desk, choice, found[0].id)
