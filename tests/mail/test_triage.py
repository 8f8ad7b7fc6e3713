from pathlib import Path

import pytest

from pbm.mail.parsing.parsed_mail import parse_mail
from pbm.mail.quoting.markers import QuoteMarkers
from pbm.mail.rule_files import RulesError
from pbm.mail.triage import Triage, Verdict
from pbm.shipped import MAILBOX_RULES
from tests.mail.samples import TRIAGE, mail, read, verdict

PLAYER = ("code", "known-sender", "orders", "answers-us")
GROUP = {"List_Id": "<info.club.example>", "List_Unsubscribe": "<mailto:x@club.example>", "Precedence": "list"}


@pytest.mark.parametrize(
    ("facts", "kind", "rule"),
    [
        (("own", *PLAYER), "machine", "own-mail"),
        (PLAYER, "game", "reply-with-code"),
        (("code",), "game", "code-from-stranger"),
        (("known-sender", "orders", "answers-us"), "game", "orders-from-player"),
        (("known-sender", "answers-us"), "game", "reply-to-our-mail"),
        (("known-sender",), "other", "not-for-the-game"),
        (("orders", "answers-us"), "other", "not-for-the-game"),
    ],
)
def test_the_facts_decide_a_persons_mail(facts: tuple[str, ...], kind: str, rule: str) -> None:
    assert verdict(mail(), *facts) == Verdict(kind, rule)


@pytest.mark.parametrize(
    ("headers", "rule"),
    [
        ({"Content_Type": "multipart/report;\n report-type=delivery-status"}, "bounce-report"),
        ({"From": "MAILER-DAEMON@mx.example"}, "bounce-sender"),
        ({"From": "Mail System <>"}, "bounce-from-nobody"),
        ({"Subject": "Non recapitabile: Turno 2"}, "bounce-subject"),
        ({"Subject": "[EXT] ODPOWIEDŹ AUTOMATYCZNA: Tura 2", "Return_Path": "<>"}, "auto-reply-subject"),
        ({"Subject": "Assente: Turno 2"}, "absent-with-code"),
        ({"Subject": "Letto: Turno 2"}, "receipt-subject"),
        ({"Auto_Submitted": "auto-replied (vacation)", **GROUP}, "auto-submitted"),
        ({"X_Autoreply": "yes"}, "auto-reply-header"),
        ({"Return_Path": "<>"}, "no-return-address"),
        ({"Precedence": "bulk"}, "bulk-mail"),
    ],
)
def test_machine_mail_is_known_even_with_a_valid_code(headers: dict[str, str], rule: str) -> None:
    assert verdict(mail(**headers), *PLAYER) == Verdict("machine", rule)


@pytest.mark.parametrize(
    "headers",
    [
        GROUP,
        GROUP | {"Precedence": "bulk"},
        {"Auto_Submitted": "No (typed)"},
        {"X_Auto_Response_Suppress": "All"},
        {"Subject": "Re: Automatic reply: Turn 2"},
        {"Subject": "Out of office next week, so here is my move"},
        {"Subject": "Assente: ecco la mossa in anticipo"},
    ],
)
def test_a_players_mail_is_not_taken_for_a_machines(headers: dict[str, str]) -> None:
    assert verdict(mail(**headers), "known-sender", "orders") == Verdict("game", "orders-from-player")


def test_a_strangers_list_mail_is_machine_mail() -> None:
    assert verdict(mail(**GROUP)) == Verdict("machine", "mailing-list")


def test_facts_are_asked_for_only_when_needed_and_once() -> None:
    asked: list[str] = []

    def facts(name: str) -> bool:
        asked.append(name)
        return False

    TRIAGE.decide(read(mail()), facts)
    assert asked == ["own", "senders-rule", "reaction", "code", "join", "known-sender"]


def test_a_clubs_rules_replace_the_shipped_ones(tmp_path: Path) -> None:
    rules = '[[rule]]\nname = "shop"\nkind = "other"\nsender = "*@HOME.example"\nsubject = ["[shop] why?*"]'
    (tmp_path / "triage.toml").write_text(rules, encoding="utf-8-sig")
    triage = Triage.load([tmp_path / "missing", tmp_path, MAILBOX_RULES])
    assert triage.decide(read(mail(Subject="[Shop] Why? x")), lambda _: True) == Verdict("other", "shop")
    assert triage.decide(read(mail(Subject="s whyy")), lambda _: True) == Verdict("other", "not-for-the-game")


def test_a_club_can_add_quote_words(tmp_path: Path) -> None:
    (tmp_path / "quotes.toml").write_text('[de]\nwrote = ["schrieb"]')
    markers = QuoteMarkers.load([tmp_path, MAILBOX_RULES])
    assert parse_mail(mail("STAY\nVerein <info@club.example> schrieb:\nZug 2"), markers).text == "STAY"


@pytest.mark.parametrize(
    ("name", "content", "detail"),
    [
        ("triage.toml", "[[rule]\n", "line 1"),
        ("triage.toml", "", "at least one"),
        ("triage.toml", '[[rule]]\nkind = "game"', "rule 1: name"),
        ("triage.toml", '[[rule]]\nname = "a"\nkind = "spam"', "rule 1: kind"),
        ("triage.toml", '[[rule]]\nname = "a"\nkind = "game"\nsendr = "x"', "'sendr'"),
        ("triage.toml", '[[rule]]\nname = "a"\nkind = "game"\nfacts = ["cod"]', "'cod'"),
        ("triage.toml", '[[rule]]\nname = "a"\nkind = "game"\nfacts = []', "facts is empty"),
        ("triage.toml", '[[rule]]\nname = "a"\nkind = "game"\nheaders = ["x"]', "headers must be a table"),
        ("quotes.toml", "[en]\nwrote = [1]", "[en]: wrote"),
        ("quotes.toml", 'wrote = ["x"]', "must be a table"),
    ],
)
def test_a_broken_override_names_the_file_and_the_fault(tmp_path: Path, name: str, content: str, detail: str) -> None:
    (tmp_path / name).write_text(content)
    load = Triage.load if name == "triage.toml" else QuoteMarkers.load
    with pytest.raises(RulesError) as caught:
        load([tmp_path, MAILBOX_RULES])
    assert caught.value.file == tmp_path / name
    assert detail in caught.value.detail


def test_an_old_bounce_from_the_players_own_address_is_machine_mail() -> None:
    raw = mail("This message was created automatically by mail delivery\nsoftware. The mailbox is full.")
    assert verdict(raw, "code", "known-sender") == Verdict("machine", "bounce-text")
