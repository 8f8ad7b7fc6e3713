"""`pbm demo`: bots write real mail to a real worker, on a clock that jumps ahead."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, time, timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid
from itertools import count
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

from pbm.club.settings import SETTINGS_FILE
from pbm.engine.notes import CommandError, Note, note
from pbm.engine.orders import Order
from pbm.mail.transport.maildir import MaildirSender
from pbm.store.database import DATABASE_FILE
from pbm.store.models import Document, Outgoing, Seat
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee, campaign_named
from pbm.worker.commands.check import check_pdf_libraries
from pbm.worker.commands.scaffold import game_named, write_campaign, write_club
from pbm.worker.commands.site import publish_site
from pbm.worker.commands.start import start
from pbm.worker.orders import held_orders
from pbm.worker.runtime.open_club import LOCK_FILE, OUTPUTS, clock, open_locked
from pbm.worker.runtime.outbox import REMINDER
from pbm.worker.runtime.renderer import Renderer
from pbm.worker.tick.run import tick

NAME = "demo"
TURNS = 4
_ADDRESS = "info@club.example"
_ZONE = "Europe/Rome"
_MARK = ".pbm-demo"
_MADE_BY_DEMO = ("campaigns", "mail", "backups/automatic", OUTPUTS, SETTINGS_FILE, LOCK_FILE, f"{DATABASE_FILE}*")
# The campaign is played in the past, so that the real clock can carry on with it.
_HEAD_START = timedelta(days=180)
_HOUR = timedelta(hours=1)


def play_demo(home: Path, game: str, language: str) -> Iterator[Note]:
    """Yields its progress."""
    rules = game_named(game)
    check_pdf_libraries()
    _clear(home)
    write_club(home, _ADDRESS, language, _ZONE)
    (home / _MARK).touch()
    write_campaign(home, NAME, game, rules.demo_players, TURNS, for_bots=True)
    demo = _Demo(home, Renderer(None, rules, language), _first_moment())
    start(home, NAME, demo.now)
    while not demo.finished:
        if faults := tick(home, demo.now):
            raise CommandError(*faults)
        with open_locked(home, demo.now) as club:
            progress = list(demo.play(Referee(club, campaign_named(NAME))))
        yield from progress
    yield note(
        "demo_done",
        sent=len(list(home.glob("mail/sent/new/*"))),
        received=len(list(home.glob("mail/inbox/new/*"))),
        pdfs=len(list(home.glob("outputs/**/*.pdf"))),
        folder=str(home),
        report=demo.last_report,
    )
    yield note("demo_site", page=str(publish_site(home, NAME, demo.now).absolute()))


def _first_moment() -> datetime:
    """A Monday morning, so that deadlines and reminders fall alike whenever the demo is run."""
    day = (clock() - _HEAD_START).date()
    return datetime.combine(day - timedelta(days=day.weekday()), time(10), ZoneInfo(_ZONE)).astimezone(UTC)


def _clear(home: Path) -> None:
    """Makes way for a new demo, but never in a folder that holds a real club."""
    found = [path for pattern in _MADE_BY_DEMO for path in home.glob(pattern)]
    if found and not (home / _MARK).exists():
        raise CommandError(note("demo_folder_in_use", folder=str(home)))
    for path in found:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def _last_report(referee: Referee) -> str:
    """The GM's last report, or else last PDF, as a path in the campaign's outputs."""
    gm = next(seat for seat in referee.seats if seat.player is None)
    mails = Outgoing.select().where(Outgoing.seat == gm).order_by(Outgoing.id.desc())
    files = (Document.get_by_id(key) for mail in mails for key in mail.documents)
    pdfs = [file for file in files if file.file_name.endswith(".pdf")]
    last = min(pdfs, key=lambda file: file.file_name != "report.pdf", default=None)
    return f"turn-{last.turn:02}/{last.file_name}" if last else ""


class _Demo:
    def __init__(self, home: Path, renderer: Renderer, now: datetime) -> None:
        self.now = now
        self.finished = False
        self.last_report = ""
        self._home = home
        self._renderer = renderer
        self._chance = Random(1)
        self._shown: tuple[int, str] | None = None
        self._erred = False
        self._could_be_sentences = count()
        self._reminded = False
        self._written: Counter[str] = Counter()

    def play(self, referee: Referee) -> Iterator[Note]:
        """Lets those who owe something write, and moves the clock to the next tick."""
        campaign = referee.campaign
        if self._shown != (campaign.turn, campaign.phase):
            self._shown = (campaign.turn, campaign.phase)
            yield note("demo_phase", turn=campaign.turn, phase=campaign.phase)
        self.finished = referee.finished
        if self.finished:
            self.last_report = _last_report(referee)
            if winners := referee.game.status(referee.state).get("winners"):
                yield note("demo_winners", players=winners)
            return
        timed = deadlines.open_deadlines(referee)
        # One at a time where each must hear the other first, as in a battle report.
        writers = {player for _, wait in timed for player in (wait.owed_by if wait.sealed else wait.owed_by[:1])}
        slow_player = referee.seats[referee.game.demo_players - 1]
        stride = 24 * _HOUR
        if not self._reminded and campaign.turn > 1 and slow_player.player in writers:
            self._reminded = (
                Outgoing.select().where(Outgoing.seat == slow_player, Outgoing.template == REMINDER).exists()
            )
            if self._reminded:
                yield note("demo_reminded", player=slow_player.player)
            else:
                writers.discard(slow_player.player or "")
                # A longer one could pass the last reminder and the deadline together.
                stride = 10 * _HOUR
        self.now += _HOUR
        for seat in referee.seats:
            if seat.player in writers:
                yield self._write(referee, seat)
        if not writers:
            self.now = max(self.now, min(timed[0][0].due, self.now + stride))

    def _write(self, referee: Referee, seat: Seat) -> Note:
        wording = self._renderer.wording(referee.game.names(referee.state))
        now = (referee.campaign.turn, referee.campaign.step)
        if readings := [
            held for held in held_orders.open_for(seat) if held.is_reading and (held.turn, held.step) == now
        ]:
            self._send(seat, wording.say(note("demo_yes")) if len(readings) == 1 else "1")
            return note("demo_confirms", player=seat.player)
        groups = referee.game.bot(referee.state, seat.player or "", self._chance)
        orders = [one for group in groups for one in group]
        errs = not self._erred and bool(orders[0].values)
        if errs:
            self._erred = True
            orders[0] = Order(word=orders[0].word, values=("99",))
        elif sentence := self._in_a_sentence(orders):
            self._send(seat, wording.say(sentence))
            return note("demo_says", player=seat.player, text=sentence)
        self._send(seat, "\n".join([*map(wording.spell, orders), *map(wording.say, self._remarks(orders))]))
        return note("demo_mistake" if errs else "demo_writes", player=seat.player, orders=orders)

    def _remarks(self, orders: Sequence[Order]) -> Iterator[Note]:
        """The game's phrases such as `demo_after_out_1` follow that word, each once."""
        for word in dict.fromkeys(one.word.lower() for one in orders):
            self._written[word] += 1
            if self._renderer.has_phrase(kind := f"demo_after_{word}_{self._written[word]}"):
                yield note(kind)

    def _in_a_sentence(self, orders: Sequence[Order]) -> Note | None:
        """Every third mail that the game has a phrase for, such as `demo_says_destination_control`."""
        parts = [orders[0].word, *(value for one in orders[1:] for value in one.values or [one.word])]
        kind = "_".join(["demo_says", *parts]).lower()
        if not self._renderer.has_phrase(kind) or next(self._could_be_sentences) % 3:
            return None
        return note(kind, value=next(iter(orders[0].values), ""))

    def _send(self, seat: Seat, text: str) -> None:
        whole = self._renderer.wording().say(note("demo_mail", orders=text, player=seat.player))
        with MaildirSender(self._home / "mail" / "inbox", lambda: self.now) as inbox:
            inbox.send(self._reply_to_latest(seat, whole), seat.addresses[0], _ADDRESS)

    def _reply_to_latest(self, seat: Seat, text: str) -> bytes:
        """As a mail client would: the code comes from the subject of the mail that the player received."""
        sent = sorted(self._home.glob("mail/sent/new/*"), reverse=True)
        mails = (message_from_bytes(path.read_bytes(), policy=policy.default) for path in sent)
        latest = next(mail for mail in mails if mail["To"] == seat.addresses[0])
        body = latest.get_body(("plain",))
        quote = "\n".join(f"> {line}" for line in (body.get_content() if body else "").splitlines())
        reply = EmailMessage()
        reply["From"] = f"{seat.player} <{seat.addresses[0]}>"
        reply["To"] = _ADDRESS
        reply["Subject"] = f"Re: {latest['Subject']}"
        reply["Date"] = format_datetime(self.now)
        reply["Message-ID"] = make_msgid(domain="players.example")
        reply["In-Reply-To"] = latest["Message-ID"]
        reply.set_content(f"{text}\n\n{quote}\n")
        return reply.as_bytes()
