"""Ordinary mail that is easily misread. The samples are kept outside the repository."""

import re

import pytest

from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.runtime.open_club import open_readonly
from tests.support.harness import GM, MOVE, THREE_PLAYERS, sent_to
from tests.support.paths import SHARED

ODD = SHARED / "mail" / "odd"
needs_samples = pytest.mark.skipif(not ODD.is_dir(), reason="the odd mails are not beside this checkout")
GATE = "› North Gate"


@pytest.fixture
def ugo(club):
    players = [{**THREE_PLAYERS[0], "name": "Ugo"}, {**THREE_PLAYERS[1], "name": "Vera"}]
    return club.start(players, name="c")


def sample(club, name):
    code = re.search(r"#(\w+)", club.sent("Ugo")[0].subject)[1]
    return (ODD / f"{name}.eml").read_bytes().replace(b"#CODE", f"#{code}".encode())


def deliver(club, *mails):
    """All that anybody gets in answer."""
    before = len(club.sent())
    for raw in mails:
        club.wait(minutes=1)
        club.receive(sample(club, raw) if isinstance(raw, str) else raw)
        assert club.tick() == []
    return club.sent()[before:]


def extracted(club, raw):
    with open_readonly(club.home) as worker:
        (found,) = InboundMail(worker, raw).extractions
    return found


@needs_samples
class TestSamples:
    def test_a_rescanned_copy_does_not_bring_an_old_move_back(self, ugo):
        assert len(deliver(ugo, "rescanned-1", "rescanned-2", "rescanned-3")) == 2
        assert "remain in Sigmar's Haven" in ugo.ask("Ugo", "STATUS").text

    def test_a_mail_stored_under_the_first_kind_of_fingerprint_is_known(self, ugo):
        deliver(ugo, "rescanned-1", "rescanned-2")
        ugo.query("UPDATE incoming SET fingerprint = substr(fingerprint, -64)")
        assert deliver(ugo, "rescanned-1") == []

    @pytest.mark.parametrize("order", [(1, 2), (2, 1)])
    def test_an_exchange_copy_is_passed_on_once(self, ugo, order):
        sent = deliver(ugo, *(f"exchange-copy-{number}" for number in order))
        assert (len(sent_to("Ugo", sent)), sum(mail.text.count("Friday?") for mail in sent_to("Vera", sent))) == (1, 1)

    @pytest.mark.parametrize("earlier", [[], ["rescanned-1"]])
    def test_german_history_is_not_offered(self, ugo, earlier):
        deliver(ugo, *earlier)
        found = extracted(ugo, sample(ugo, "history-german"))
        assert ([str(one) for one in found.parsed_orders.orders], found.parsed_orders.problems) == (
            ["ACTION explore"],
            [],
        )
        assert found.text == "Sorry, make that:\nACTION explore"

    def test_an_order_through_a_group_counts(self, ugo):
        (receipt,) = deliver(ugo, "through-a-group")
        assert (receipt.to, GATE in receipt.text) == ("ugo@players.example", True)
        assert "Ugo" not in ugo.status("c")["waiting_for"]

    def test_through_a_group_the_address_alone_proves_nothing(self, ugo):
        ugo.configure('senders = "address"')
        deliver(ugo, re.sub(rb"#\w+", b"", sample(ugo, "through-a-group")))
        assert "Ugo" in ugo.status("c")["waiting_for"]

    @pytest.mark.parametrize("name", ["rule-responder", "reaction"])
    def test_machines_get_no_answer(self, ugo, name):
        assert deliver(ugo, name) == []
        assert ugo.query("SELECT count(*) FROM incoming") == [(0,)]

    def test_a_work_signature_gets_a_clean_receipt(self, ugo):
        found = extracted(ugo, sample(ugo, "work-signature.it"))
        assert (found.text, found.parsed_orders.problems) == ("DESTINAZIONE N\nAZIONE controllo", [])
        (receipt,) = deliver(ugo, "work-signature.it")
        assert GATE in receipt.text

    @pytest.mark.parametrize("line_break", [b"%0D%0A", b"", b"%20"])
    def test_a_button_left_encoded_works(self, ugo, line_break):
        (receipt,) = deliver(ugo, sample(ugo, "button-left-encoded").replace(b"%0D%0A", line_break))
        assert "Your action there: control" in receipt.text

    def test_winmail_is_answered_with_its_cause(self, ugo):
        (receipt,) = deliver(ugo, "winmail")
        assert "winmail.dat" in receipt.text

    def test_an_opaque_signature_is_answered_with_its_cause(self, ugo):
        raw = sample(ugo, "winmail").replace(b"ms-tnef", b"pkcs7-mime").replace(b"winmail.dat", b"smime.p7m")
        (receipt,) = deliver(ugo, raw)
        assert "digital signature" in receipt.text


def test_a_client_that_repeats_its_message_id_loses_no_order(club):
    club.start()
    for text in ("DESTINATION N", MOVE):
        deliver(club, re.sub(rb"Message-ID: \S+", b"Message-ID: <same@players.example>", club.letter("Ada", text)))
    assert "Your action there: control" in club.latest("Ada").text


def test_mail_that_another_mailboxs_rule_redirected_counts(club):
    club.start().ask("Ada", MOVE, headers={"X-MS-Exchange-Inbox-Rules-Loop": "old@club.example"})
    assert "Ada" not in club.status()["waiting_for"]


@pytest.mark.parametrize("who", ["Ada", GM])
@pytest.mark.parametrize(
    "text",
    [
        "Thank you for your mail. I am out of the office and back on 5 April.",
        "Your request has been logged as ticket A{n}X at 10:{n}5, and we will answer soon.",
        "Assente fino al 5 aprile",
        "",
    ],
)
def test_a_responder_with_no_header_is_answered_three_times_at_most(club, who, text):
    before, answered = len(club.start().sent()), 0
    for n in range(6):
        if answered < len(club.sent(who)):
            answered = len(club.sent(who))
            club.post(who, text.format(n=n))
        club.tick(minutes=5)
    sent = club.sent()[before:]
    assert max(len(sent_to("Ada", sent)), len(sent_to(GM, sent))) <= 3
    club.ask("Ada", MOVE)
    assert "Ada" not in club.status()["waiting_for"]


def header_block(author, subject):
    return f"From: {author}\nSent: Monday, March 2, 2026 10:00\nTo: somebody\nSubject: {subject}\n"


@pytest.mark.parametrize("top", ["Thanks", "See you all on Friday"])
def test_history_under_a_second_header_block_brings_no_old_move_back(club, top):
    receipt = club.start().ask("Ada", "STAY")
    club.ask("Ada", MOVE)
    ours, hers = (header_block(who, receipt.subject) for who in ("info@club.example", "ada@players.example"))
    found = extracted(club, club.letter("Ada", f"{top}\n\n{ours}\n{receipt.text}\n{hers}\nSTAY", to=receipt))
    assert (found.text, found.parsed_orders.has_orders) == (top, False)


def test_an_order_under_a_sentence_that_ends_like_one_of_ours_is_no_echo(club):
    club.in_italian().start().ask("Ada", "AIUTO")
    found = extracted(club, club.letter("Ada", "Mi dispiace, devo lasciare la campagna\nABBANDONO"))
    assert [one.word for one in found.parsed_orders.orders] == ["LEAVE"]


def test_a_move_after_a_message_counts_and_is_not_relayed(club):
    sent = club.start().mails_after("Ada", "TELL Ben: truce?; DESTINATION N; ACTION control")
    (relayed,) = sent_to("Ben", sent)
    assert "“truce?”" in relayed.text
    assert "Ada" not in club.status()["waiting_for"]


@pytest.mark.parametrize("name", ["warband.pdf", "warband.ods", "warband.csv", "IMG_1.jpg"])
def test_a_mail_that_is_only_an_unreadable_file_is_answered_with_its_name(club, name):
    assert name in club.start().ask("Ada", "", files={name: b"a,b\n1,2\n"}).text


def test_a_players_invoice_is_left_alone(club):
    assert club.start().mails_after("Ada", "", subject="Invoice", files={"invoice.pdf": b"%PDF"}) == []


def test_a_sixth_file_is_named(club):
    assert "6.csv" in club.start().ask("Ada", "STAY", files={f"{n}.csv": b"a,b\n" for n in range(1, 7)}).text


def test_the_gm_may_approve_in_the_first_person(club):
    club.start()
    for name in ("Krzysiek", "Gosia"):
        club.post("x", f"JOIN {name}", sender=f"{name}@else.example", subject="Hej")
    club.tick()
    found = extracted(club, club.letter(GM, "zatwierdź Krzysiek\nzatwierdzam Gosia"))
    assert [str(one) for one in found.parsed_orders.orders] == ["APPROVE Krzysiek", "APPROVE Gosia"]
