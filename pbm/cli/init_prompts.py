"""`pbm init` at a terminal: asks for the club's mailbox, and tries it until it works."""

import os
import re
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from pbm.cli.output import Terminal
from pbm.cli.prompts import KEEP, TRY, Question, ask, review
from pbm.club.fields import is_address
from pbm.club.providers import provider_by_address, provider_by_mx, providers
from pbm.club.settings import read_settings
from pbm.club.text_files import expanded
from pbm.club.zones import likely_zone, local_zone, zone_meant
from pbm.engine.notes import CommandError, Note, note
from pbm.worker.commands.check import CheckResult
from pbm.worker.commands.scaffold import SAMPLE_CLUB, keep_password, kept_password, write_club
from pbm.worker.commands.test_mail import try_mail

OTHER, NO_SERVERS = "other", "none"
_OUTLOOK = "outlook"
_SECOND_SMTP_PORT = "587"
_LANGUAGES = {"en": "English", "it": "Italiano", "pl": "Polski"}
_USUAL_PORTS = {"imap": "993", "smtp": "465"}
_SECURITY_OF_PORT = {"993": "tls", "465": "tls", "143": "starttls", "587": "starttls", "25": "starttls"}

Answers = dict[str, str]


def set_up_club(terminal: Terminal, given: Answers) -> None:
    """Writes pbm.toml. `given` holds the command line's answers. No mail server is tried until the GM says so."""
    # A folder that cannot be written should not be found out after the last question.
    terminal.home.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=terminal.home).close()
    answers: Answers = {}
    certificate_refused = False
    while True:
        questions = _questions(terminal.home, answers, certificate_refused)
        if missing := next((key for key in questions if key not in answers), None):
            answers[missing] = ask(terminal, questions[missing], given.pop(missing, ""))
            terminal.language = answers["language"]
            if missing == "address":
                _find_provider(terminal, questions["address"], answers, named=given.get("provider", ""))
            continue
        step = KEEP if answers["provider"] == NO_SERVERS else review(terminal, questions, answers)
        if step not in (TRY, KEEP):
            _change(terminal, step, questions[step], answers)
            terminal.language = answers["language"]
            continue
        # Answers that no question calls for any more are left out. A provider's second port has no question.
        answers = {key: answers[key] for key in (*questions, "smtp_port") if key in answers}
        _write(terminal.home, answers)
        if step == KEEP:
            return
        failed = _try_mailbox(terminal, answers)
        if not failed:
            return
        certificate_refused |= any(check.down == "certificate" for check in failed)


def write_unasked(terminal: Terminal, given: Answers) -> None:
    """Writes pbm.toml from the command line alone, so a club's own domain is not looked up."""
    club, named = given["address"] or SAMPLE_CLUB, given["provider"].lower()
    found = provider_by_address(club)
    provider = "" if named == NO_SERVERS else named or ("" if found == _OUTLOOK else found)
    write_club(terminal.home, club, given["language"] or "en", given["timezone"] or local_zone(), provider)
    if found == _OUTLOOK:
        terminal.say(note("outlook_takes_no_password"), error=True)
    if not provider:
        terminal.say(note("club_has_no_servers"))
    elif providers()[provider]["login"] == "token":
        terminal.say(note("hint_token"), error=True)
    else:
        terminal.say(note("password_goes_in_file", provider=providers()[provider]["title"]))


def address(typed: str) -> str:
    if not is_address(typed.lower()):
        raise CommandError(note("cell_address", typed=typed))
    return typed.lower()


def _change(terminal: Terminal, key: str, question: Question, answers: Answers) -> None:
    """Enter keeps an answer, but it empties one that may be left out."""
    earlier = answers[key]
    answers[key] = ask(terminal, replace(question, default="" if question.optional else earlier))
    if answers[key] == earlier:
        return
    if key == "provider":
        answers.pop("smtp_port", None)
    if key == "address":
        _find_provider(terminal, question, answers, earlier=earlier)
        if answers.get("user") == earlier:
            answers["user"] = answers[key]


def _find_provider(
    terminal: Terminal, question: Question, answers: Answers, named: str = "", earlier: str = ""
) -> None:
    """Answers the question of the provider where the address tells it, unless the command line `named` one."""
    while True:
        club = answers["address"]
        found = provider_by_address(club) or ("" if named or club == SAMPLE_CLUB else provider_by_mx(club))
        if found != _OUTLOOK:
            break
        terminal.say(note("outlook_takes_no_password"))
        if named:
            break
        answers["address"] = ask(terminal, replace(question, default=club))
        if answers["address"] == club:
            break
    if named or club.partition("@")[2] == earlier.partition("@")[2]:
        return
    # Servers that the GM typed stay, but not the provider of an earlier address.
    if found or answers.get("provider") != OTHER:
        answers.pop("provider", None)
        answers.pop("smtp_port", None)
    if found:
        answers["provider"] = found
        terminal.say(note("provider_found", provider=providers()[found]["title"]))


def _try_mailbox(terminal: Terminal, answers: Answers) -> list[CheckResult]:
    """Some networks block port 465 and let 587 through. If that one answers, it goes into `answers` and pbm.toml."""
    terminal.say(note("trying_mail"))
    failed, reached = _try_once(terminal, answers)
    smtp = read_settings(terminal.home).smtp
    if reached or not smtp or smtp.security != "tls" or smtp.port not in (None, int(_USUAL_PORTS["smtp"])):
        return failed
    terminal.say(note("trying_second_port"))
    second = answers | {"smtp_port": _SECOND_SMTP_PORT}
    try:
        _write(terminal.home, second)
        failed, reached = _try_once(terminal, second)
    finally:
        answers |= second if reached else {}
        _write(terminal.home, answers)
    return failed


def _try_once(terminal: Terminal, answers: Answers) -> tuple[list[CheckResult], bool]:
    """The checks that failed, and whether the outgoing server was reached."""
    failed = [check for check in try_mail(terminal.home, answers["test_to"]) if terminal.report([check])]
    return failed, not any(check.is_outgoing_server and check.down == "unreachable" for check in failed)


def _questions(home: Path, answers: Answers, certificate_refused: bool) -> dict[str, Question]:
    """Those that the answers so far call for, in order."""
    language, club = answers.get("language", "en"), answers.get("address", "")
    titles = {name: _as_written(preset["title"]) for name, preset in providers().items()}
    questions = {
        "language": Question(
            _as_written("Language / lingua / język (en, it, pl)"), _language, default=_machine_language()
        ),
        "address": Question(note("ask_address"), address, default=SAMPLE_CLUB),
        "timezone": Question(note("ask_timezone"), partial(_zone, language=language), default=likely_zone(language)),
        "provider": Question(
            note("ask_provider"),
            default=NO_SERVERS if club == SAMPLE_CLUB else OTHER,
            choices={**titles, OTHER: note("provider_other"), NO_SERVERS: note("provider_none")},
        ),
    }
    provider = answers.get("provider", NO_SERVERS)
    if provider == NO_SERVERS:
        return questions
    if provider == OTHER:
        questions |= _server_questions("imap", answers) | _server_questions("smtp", answers)
        questions["user"] = Question(note("ask_user"), default=club)
    login = providers().get(provider, {}).get("login", "password")
    if login == "token":
        questions["token_command"] = Question(note("ask_token_command"), hint=note("hint_token"))
    else:
        hint = note(f"hint_{login}")
        questions["password"] = Question(note("ask_password"), default=kept_password(home), secret=True, hint=hint)
    questions["test_to"] = Question(note("ask_test_address"), address, optional=True)
    if certificate_refused:
        questions["ca_file"] = Question(note("ask_ca_file"), _file, optional=True, hint=note("hint_ca_file"))
    return questions


def _server_questions(kind: str, answers: Answers) -> dict[str, Question]:
    protocol = kind.upper()
    questions = {
        f"{kind}_host": Question(
            note(f"ask_{kind}_host"), _host, hint=note("hint_servers") if kind == "imap" else None
        ),
        f"{kind}_port": Question(note("ask_port", protocol=protocol), _port, default=_USUAL_PORTS[kind]),
    }
    if answers.get(f"{kind}_port", _USUAL_PORTS[kind]) not in _SECURITY_OF_PORT:
        choices = {"tls": _as_written("SSL/TLS"), "starttls": _as_written("STARTTLS")}
        questions[f"{kind}_security"] = Question(
            note("ask_security", protocol=protocol), default="tls", choices=choices
        )
    return questions


def _write(home: Path, answers: Answers) -> None:
    extras = {key: answers[key] for key in ("user", "token_command", "ca_file") if answers.get(key)}
    servers = {
        kind: {
            **({"host": answers[f"{kind}_host"]} if answers["provider"] == OTHER else {}),
            "port": int(answers[f"{kind}_port"]),
            "security": answers.get(f"{kind}_security") or _SECURITY_OF_PORT[answers[f"{kind}_port"]],
        }
        for kind in _USUAL_PORTS
        if f"{kind}_port" in answers
    }
    provider = answers["provider"] if answers["provider"] in providers() else ""
    write_club(home, answers["address"], answers["language"], answers["timezone"], provider, servers, extras)
    if "password" in answers:
        keep_password(home, answers["password"])


def _as_written(text: str) -> Note:
    return note("as_written", text=text)


def _machine_language() -> str:
    code = (os.environ.get("LC_ALL") or os.environ.get("LANG", ""))[:2]
    return code if code in _LANGUAGES else "en"


def _language(typed: str) -> str:
    for code, name in _LANGUAGES.items():
        if typed.lower() in (code, name.lower()):
            return code
    raise CommandError(_as_written(" / ".join(f"{code} = {name}" for code, name in _LANGUAGES.items())))


def _zone(typed: str, language: str) -> str:
    if not (zone := zone_meant(typed, language)):
        raise CommandError(note("answer_not_a_zone", typed=typed))
    return zone


def _host(typed: str) -> str:
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)*|[0-9a-f]*(:[0-9a-f]*){2,}", typed.lower()):
        raise CommandError(note("answer_not_a_host", typed=typed))
    return typed.lower()


def _port(typed: str) -> str:
    if not re.fullmatch(r"[0-9]{1,5}", typed) or not 0 < int(typed) < 2**16:
        raise CommandError(note("answer_not_a_port", typed=typed))
    return str(int(typed))


def _file(typed: str) -> str:
    # A file dragged into a terminal comes in quotes.
    path = expanded(typed.strip("'\""))
    if not path.is_file():
        raise CommandError(note("answer_not_a_file", typed=typed))
    return path.absolute().as_posix()
