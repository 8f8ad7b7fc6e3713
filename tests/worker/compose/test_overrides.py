"""A club's own templates, words and triage rules, sound or broken."""

from tests.support.harness import GM, MOVE


def test_a_clubs_template_overrides_ours_and_gives_way_when_it_breaks(club):
    club.start().write("templates/mail/receipt.txt", "Noted, {{ reader }}.")
    assert club.ask("Ada", MOVE).text == "Noted, Ada.\n"
    club.write("templates/ludus/mail/receipt.txt", "{{ no_such_thing }}")
    for player in ("Ben", "Ada"):
        club.post(player, "STAY")
        assert [fault.kind for fault in club.tick()] == ["trouble_template"]
        assert club.latest(player).text.startswith("Your move")
    assert sum("own templates failed" in mail.text for mail in club.sent(GM)) == 1


def test_a_running_worker_takes_up_a_template_that_the_club_adds(club):
    club.write("templates/phrases/own.toml", "")
    club.start()
    club.ask("Ada", "STAY")
    club.write("templates/mail/receipt.txt", "The Burgomaster has heard you.")
    assert club.ask("Ada", "STAY").text == "The Burgomaster has heard you.\n"


def test_a_clubs_broken_html_template_gives_way_to_the_shipped_one(club):
    club.write("templates/mail/html_part.html", "{{ no_such_thing }}")
    club.prepare()
    club.open_unsent()
    club.tick()
    assert "mailto:" in club.latest("Ada").html
    assert sum("mail/html_part.html" in mail.text for mail in club.sent(GM)) == 1


def test_a_clubs_own_words_and_triage_rules_count(club):
    club.write("mailbox_rules/words.it.toml", '[alone]\n"pisolino" = "STAY"')
    assert "remain in" in club.start().ask("Ada", "Pisolino").text
    club.write("mailbox_rules/triage.toml", '[[rule]]\nname = "nothing"\nkind = "other"')
    club.post("Ben", "STAY")
    club.tick()
    assert "Ben" in club.status()["waiting_for"]


def test_a_fault_in_the_clubs_words_makes_mail_and_deadlines_wait(club):
    words = club.start().write("mailbox_rules/words.it.toml", "[alone")
    club.post("Ada", MOVE)
    club.tick()
    club.tick(days=8)
    assert any("words.it.toml" in mail.text and "no deadline closes" in mail.text for mail in club.sent(GM))
    words.unlink()
    assert club.tick() == []
    assert (club.status()["turn"], club.status()["waiting_for"]) == (1, ["Ben", "Cat"])
