"""Every link that a mail offers is accepted when it is tapped and sent, and none acts when it is only quoted."""

import re
import textwrap
from datetime import datetime
from html import unescape
from random import Random

import pytest

from pbm.mail.parsing.html_text import html_to_text
from pbm.store.database import transaction
from pbm.store.models import Incoming, Outgoing
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee, campaign_named
from pbm.worker.commands.scaffold import write_campaign
from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.runtime.open_club import open_locked
from pbm.worker.runtime.renderer import Renderer
from pbm.worker.tick.advance import advance
from tests.support.harness import CLUB, GM, NAME, Club
from tests.support.links import LINK, links, tap, tapped


def answer_to(club, raw, sender):
    """What the worker makes of a mail. The club is then put back as it was."""
    with open_locked(club.home, club.now) as working, transaction() as trial:
        assert InboundMail(working, raw).verdict.kind == "game"
        before = Outgoing.select().count()
        Incoming.create(fingerprint="trial", arrived_at=club.now, content=raw, truncated=False, rule="trial")
        advance(working)
        mails = Outgoing.select().order_by(Outgoing.id).offset(before)
        answers = [mail.context["answer"] for mail in mails if mail.recipient == sender and "answer" in mail.context]
        trial.rollback()
    return answers[0] if answers else None


def quotations(mail):
    """Replies that quote the HTML part with no marks, as Outlook and some webmail do."""
    spelt_out = LINK.sub(lambda link: f"{link[2]}&lt;{link[1]}&gt;", mail.html)
    one_to_a_line = LINK.sub(lambda link: f"{link[2]}<br>&lt;{link[1].removeprefix('mailto:')}&gt;<br>", mail.html)
    narrow = "\n".join(textwrap.fill(line, 30) for line in html_to_text(mail.html).splitlines())
    header = f"________________________________\nFrom: {CLUB}\nSent: Monday\nTo: {mail.to}\nSubject: {mail.subject}\n"
    return [f"{header}\n{html_to_text(spelt_out)}", f"{header}\n{html_to_text(one_to_a_line)}", narrow]


def check_mail(club, mail):
    """Returns the links' lines."""
    for lines, fields in links(mail).items():
        answer = answer_to(club, tapped(club, mail, fields), mail.to)
        assert answer, lines
        assert not (answer["failures"] or answer["question"] or answer["ignored"] or answer["slips"]), (lines, answer)
    with open_locked(club.home, club.now) as working:
        for quotation in quotations(mail):
            reply = club.letter("", f"Thanks!\n\n{quotation}", to=mail, sender=mail.to)
            [writing] = InboundMail(working, reply).extractions
            assert not writing.parsed_orders.has_orders, (writing.reading, quotation)
    return list(links(mail))


def play(club, game, language, players, turns):
    """Bots write one at a time, so that a reader's last mail of a tick tells of the state as it stands."""
    club.configure(f'language = "{language}"')
    write_campaign(club.home, NAME, game, players, turns, for_bots=True)
    club.open()
    chance, checked, offered = Random(1), 0, []
    while True:
        fresh, checked = club.sent()[checked:], len(club.sent())
        for mail in {mail.to: mail for mail in fresh}.values():
            offered += check_mail(club, mail)
        with open_locked(club.home, club.now) as working:
            referee = Referee(working, campaign_named(NAME))
            if referee.finished or referee.campaign.turn > turns:
                return offered
            timed = deadlines.open_deadlines(referee)
            owing = next((player for _, wait in timed for player in wait.owed_by), None)
            if owing:
                spell = Renderer(None, referee.game, language).wording().spell
                lines = [spell(one) for group in referee.game.bot(referee.state, owing, chance) for one in group]
                address = referee.seat_of(owing).addresses[0]
        if owing:
            club.post(address, "\n".join(lines), sender=address)
        else:
            club.now = timed[0][0].due
        assert club.tick() == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "language", "players", "turns", "words"),
    [
        ("ludus", "it", 5, 2, {"DESTINAZIONE", "SOSTA", "VINCITORE", "D'ACCORDO", "FC", "FATTO"}),
        ("territories", "pl", 6, 2, {"RUCH", "POSTÓJ", "OBRONA", "ZWYCIĘZCA"}),
        ("dream-masters", "en", 3, 3, {"EXPLORE", "ATTACK", "PLAY"}),
    ],
)
def test_every_link_of_a_campaign_is_accepted(tmp_path, html_for_pdf, game, language, players, turns, words):
    offered = play(Club(tmp_path), game, language, players, turns)
    assert words <= {lines.replace(";", " ").split()[0] for lines in offered}


@pytest.fixture
def battle(club):
    club.start()
    for player in ("Ada", "Ben"):
        tap(club, club.latest(player), "DESTINATION N; ACTION control")
    club.do("RESOLVE")
    club.tick()
    return club


def test_a_move_a_result_and_a_ruling_take_a_tap_each(battle):
    assert battle.status()["battles"][0]["players"] == ["Ada", "Ben"]
    assert set(check_mail(battle, battle.latest("Ada"))) >= {"WINNER Ada", "WINNER Ben", "TIE"}
    tap(battle, battle.latest("Ada"), "WINNER Ada")
    assert set(check_mail(battle, battle.latest("Ben"))) >= {"AGREE", "DISPUTE"}
    tap(battle, battle.latest("Ben"), "DISPUTE")
    assert set(check_mail(battle, battle.latest(GM))) == {"WINNER Ada", "WINNER Ben", "TIE Ada", "ANNUL Ada"}
    tap(battle, battle.latest(GM), "WINNER Ben")
    battle.do("RESOLVE")
    players = battle.status()["players"]
    assert (players["Ada"]["footholds"].get("N"), players["Ben"]["footholds"].get("N")) == (None, 1)


def test_a_held_order_is_confirmed_with_a_tap(club):
    club.start()
    question = club.ask("Ada", "DESTINATION N\nACTION control", subject="my move")
    assert "CONFIRM 1" in check_mail(club, question)
    tap(club, club.latest("Ada"), "CONFIRM 1")
    assert club.status()["waiting_for"] == ["Ben", "Cat"]


def test_a_refusal_links_the_nearest_legal_orders_and_help_links_no_example(club):
    club.start()
    tap(club, club.latest("Ada"), "STAY")
    assert links(club.latest("Ada")) == {}
    assert links(club.ask(GM, "HELP")) == {}
    assert "DESTINATION N; ACTION control" in check_mail(club, club.ask("Ada", "DESTINATION 25\nACTION control"))


def test_the_gm_admits_a_newcomer_with_a_tap(club):
    club.start()
    club.post("Dan", "JOIN Dan", subject=NAME)
    club.tick()
    assert set(check_mail(club, club.latest(GM))) == {"APPROVE Dan", "REFUSE Dan"}


def test_a_link_from_a_turn_that_is_over_is_not_taken_for_the_next(club):
    notice = club.start().latest("Ada")
    club.do("RESOLVE")
    club.tick()
    assert answer_to(club, tapped(club, notice, links(notice)["STAY"]), notice.to)["question"]


def test_a_quoted_link_gives_no_code_to_the_gm(club):
    notice = club.start().latest("Ada")
    code = re.search(r"#(\w+)", notice.subject)[1]
    club.ask("Ada", f"Is this the right button? <{unescape(LINK.search(notice.html)[1])}>")
    assert "Is this the right button?" in club.latest(GM).text
    assert code not in club.latest(GM).text


@pytest.fixture
def table(club):
    """The card game, whose orders are for no turn in particular. Returns who is to play, and their notice."""
    club.start([{"name": "Ada", "writer": "Kafka"}, {"name": "Bo", "writer": "Dante"}], game="dream-masters")
    [player] = club.status()["waiting_for"]
    return player, club.latest(player)


def test_a_link_tapped_after_its_deadline_is_not_queued_for_the_next_turn(club, table):
    _, notice = table
    club.now = datetime.fromisoformat(club.status()["deadline"])
    club.tick()
    club.wait(minutes=1)
    assert club.status()["turn"] == 1
    question = answer_to(club, tapped(club, notice, links(notice)["DRAW"]), notice.to)["question"]
    assert "late_for_deadline" in str(question)


def test_a_link_tapped_twice_does_not_play_the_next_turn_too(club, table):
    player, notice = table
    for _ in range(2):
        club.wait(minutes=1)
        club.receive(tapped(club, notice, links(notice)["DRAW"]))
    club.tick()
    assert "second time" in club.latest(player).text
    [other] = club.status()["waiting_for"]
    tap(club, club.latest(other), "DRAW")
    assert club.status()["waiting_for"] == [player]
    tap(club, club.latest(player), "DRAW")
    assert club.status()["waiting_for"] == [other]


def test_a_link_counts_as_a_reply_only_to_its_own_readers_mail(club):
    notice = club.start().latest("Ada")
    subject = links(notice)["STAY"]["subject"]
    with open_locked(club.home, club.now) as working:
        named = {
            mail.message_id
            for number in range(1, 5)
            for letter in [club.letter("Ada", "STAY", subject=re.sub(r"\(\d+\)$", f"({number})", subject))]
            if (mail := InboundMail(working, letter).answered_mail)
        }
    assert named == {notice.message["Message-ID"]}


@pytest.mark.parametrize("game", ["ludus", "territories"])
def test_the_gm_prices_unlisted_gear_with_the_link_that_is_offered(club, game):
    roster = "HERO Hans, Captain: sword\nGROUP Lads, 3 Warrior: spear\n"
    club.write(f"campaigns/{NAME}/rosters/Ada.txt", roster)
    club.start(
        [{"name": "Ada", "type": "reiklanders"} | ({"camp": 30, "base": 6} if game == "ludus" else {})], game=game
    )
    club.do("STAY\nVISIT market" if game == "ludus" else "STAY", "Ada")
    club.do("RESOLVE")
    club.do("BUY magic lamp FOR Hans", "Ada")
    before = club.player("Ada")["gold"]
    club.tick(days=1)
    tap(club, club.latest(GM), "SET Ada price 20")
    assert club.player("Ada")["gold"] == before - 20
