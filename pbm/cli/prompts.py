"""Questions at a terminal. A wrong answer is explained and asked for again, and costs no other answer."""

import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import typer

from pbm.cli.output import Terminal
from pbm.engine.notes import CommandError, Note, note

TRY, KEEP = "", "0"
_YES, _NO = ("y", "yes", "s", "si", "sì", "t", "tak"), ("n", "no", "nie")
_LONGEST_COLUMN, _COLUMNS, _COLUMN_WIDTH = 10, 3, 24


@dataclass(frozen=True)
class Question:
    """`clean` gives the answer as it is kept, or raises CommandError. `choices` are listed, and taken by number too."""

    text: Note
    clean: Callable[[str], str] = str
    default: str = ""
    optional: bool = False
    secret: bool = False
    hint: Note | None = None
    choices: Mapping[str, Note] = field(default_factory=dict)


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def ask(terminal: Terminal, question: Question, given: str = "") -> str:
    """`given` is an answer from the command line, which is asked for only if it is wrong."""
    typed = given or _prompt(terminal, question, with_help=True)
    while True:
        try:
            return _cleaned(question, typed)
        except CommandError as refused:
            for reason in refused.reasons:
                terminal.say(reason)
        typed = _prompt(terminal, question, with_help=bool(given))


def confirm(terminal: Terminal, text: Note, default: bool) -> bool:
    shown = terminal.words(note("answer_yes" if default else "answer_no"))
    return ask(terminal, Question(text, _yes_or_no, default=shown)) in _YES


def review(terminal: Terminal, questions: Mapping[str, Question], answers: Mapping[str, str]) -> str:
    """Lists the answers. Returns the key of one to change, or TRY to try them out, or KEEP to keep them untried."""
    typer.echo()
    keys = {str(number): key for number, key in enumerate(questions, 1)}
    for number, key in keys.items():
        question, answer = questions[key], answers[key]
        shown = terminal.words(question.choices[answer]) if question.choices else answer or "–"
        typer.echo(f"{number:>3}. {terminal.words(question.text)}: {'********' if question.secret else shown}")
    while True:
        typed = ask(terminal, Question(note("ask_review"), optional=True)).rstrip(".")
        if typed in keys:
            return keys[typed]
        if typed in (TRY, KEEP):
            return typed


def _prompt(terminal: Terminal, question: Question, with_help: bool) -> str:
    if with_help and question.hint:
        terminal.say(question.hint)
    if with_help:
        _list([f"{number:>3}. {terminal.words(label)}" for number, label in enumerate(question.choices.values(), 1)])
    numbers = {key: str(number) for number, key in enumerate(question.choices, 1)}
    default = numbers.get(question.default, question.default)
    shows_default = bool(default) and not question.secret
    typed = typer.prompt(terminal.words(question.text), default, hide_input=question.secret, show_default=shows_default)
    return str(typed)


def _list(items: list[str]) -> None:
    """A long list goes in columns, to fit on one screen."""
    rows = len(items) if len(items) <= _LONGEST_COLUMN else math.ceil(len(items) / _COLUMNS)
    for row in range(rows):
        typer.echo("".join(item.ljust(_COLUMN_WIDTH) for item in items[row::rows]).rstrip())


def _yes_or_no(typed: str) -> str:
    if typed.lower() not in (*_YES, *_NO):
        raise CommandError(note("answer_yes_or_no"))
    return typed.lower()


def _cleaned(question: Question, typed: str) -> str:
    # Spaces may be part of a password.
    typed = typed if question.secret else typed.strip()
    if not typed.isprintable():
        raise CommandError(note("answer_garbled"))
    if not typed:
        if question.optional:
            return ""
        raise CommandError(note("answer_needed"))
    if question.choices:
        known = {name: key for number, key in enumerate(question.choices, 1) for name in (key, str(number))}
        if (choice := known.get(typed.lower().rstrip("."))) is None:
            raise CommandError(note("answer_not_listed", most=len(question.choices)))
        return choice
    return question.clean(typed)
