"""A club on disk, with a clock that tests move and players who write mail."""

import csv
import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage
from functools import cached_property
from itertools import count

from pbm.club.campaign import read_campaign
from pbm.club.settings import read_settings
from pbm.worker.commands.do import do
from pbm.worker.commands.start import start
from pbm.worker.commands.status import statuses
from pbm.worker.runtime.backups import restore
from pbm.worker.tick.run import tick

CLUB = "info@club.example"
GM = "GM"
NAME = "autumn"
HASHES = "dice-hashes.json"
# A Monday.
START = datetime.fromisoformat("2026-03-02T10:00+01:00")
THREE_PLAYERS = [
    {"name": "Ada", "type": "reiklanders", "gold": 20, "rating": 100, "heroes": 5, "camp": 30, "base": 6},
    {"name": "Ben", "type": "pirates", "gold": 30, "rating": 90, "heroes": 5, "camp": 30, "base": 6},
    {"name": "Cat", "type": "skaven", "gold": 40, "rating": 120, "heroes": 6, "camp": 1, "base": 6},
]
MOVE = "DESTINATION N\nACTION control"


def address_of(who):
    return "gm@club.example" if who == GM else f"{who.lower()}@players.example"


def sent_to(who, mails):
    return [mail for mail in mails if mail.to == address_of(who)]


class Mail:
    """Parsed only when it is looked into, as most never are."""

    def __init__(self, raw):
        self._raw = raw
        self.to = re.search(rb"^To: (\S+)", raw, re.MULTILINE)[1].decode()

    @cached_property
    def message(self):
        return message_from_bytes(self._raw, policy=policy.default)

    @property
    def subject(self):
        return str(self.message["Subject"])

    @property
    def text(self):
        return self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")

    @property
    def html(self):
        return self.message.get_body(("html",)).get_content()

    @property
    def files(self):
        """All but the calendar entry and the dice's hashes."""
        parts = (part for part in self.message.iter_attachments() if part.get_content_type() != "text/calendar")
        return {part.get_filename(): part.get_content() for part in parts if part.get_filename() != HASHES}

    @property
    def hashes(self):
        """By turn."""
        files = (part.get_content() for part in self.message.iter_attachments() if part.get_filename() == HASHES)
        return {one["turn"]: one["hash"] for file in files for one in json.loads(file)["hashes"]}


class Club:
    """Its first campaign is NAME."""

    def __init__(self, home, settings="", now=START):
        self.home = home
        self.now = now
        self._numbers = count(1)
        self._read = {}
        home.mkdir(parents=True, exist_ok=True)
        self.configure(settings)

    def configure(self, settings):
        self.write("pbm.toml", f'address = "{CLUB}"\ntimezone = "Europe/Rome"\n{settings}')

    def write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def prepare(self, players=THREE_PLAYERS, settings="", game="ludus", name=NAME):
        self.write(f"campaigns/{name}/campaign.toml", f'game = "{game}"\ngm = ["{address_of(GM)}"]\n{settings}')
        rows = [{"email": address_of(player["name"]), **player} for player in players]
        with (self.home / f"campaigns/{name}/players.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
            writer.writeheader()
            writer.writerows(rows)

    def start(self, players=THREE_PLAYERS, settings="", game="ludus", name=NAME):
        """Opens a campaign and sends its first notices."""
        self.prepare(players, settings, game, name)
        return self.open(name)

    def files(self, name=NAME):
        return read_campaign(self.home, name, read_settings(self.home))

    def open_unsent(self, name=NAME):
        """Its first notices wait in the outbox."""
        start(self.home, name, self.now)

    def open(self, name=NAME):
        self.open_unsent(name)
        assert self.tick() == []
        return self

    def battle(self, gate="N"):
        """The first two players meet at this gate, and are told so."""
        for player in list(self.status()["players"])[:2]:
            self.do(f"DESTINATION {gate}\nACTION control", player)
        self.do("RESOLVE")
        self.tick()
        return self

    def wait(self, **length):
        self.now += timedelta(**length)

    def tick(self, **later):
        self.wait(**later)
        return tick(self.home, self.now)

    def attempt(self, text, player=None, name=NAME):
        return do(self.home, name, text, player, self.now)

    def do(self, text, player=None, name=NAME):
        answer, stood = self.attempt(text, player, name)
        assert stood, answer
        return answer

    def status(self, name=NAME):
        return statuses(self.home, name)[0][0]

    def player(self, name):
        return self.status()["players"][name]

    def query(self, sql):
        with closing(sqlite3.connect(self.home / "pbm.sqlite")) as connection, connection:
            return connection.execute(sql).fetchall()

    def all_sent(self):
        paths = sorted(self.home.glob("mail/sent/new/*"))
        self._read |= {path: Mail(path.read_bytes()) for path in paths if path not in self._read}
        return [self._read[path] for path in paths]

    def sent(self, who=None):
        address = who if who is None or "@" in who else address_of(who)
        return [mail for mail in self.all_sent() if address in (None, mail.to)]

    def latest(self, who):
        return self.sent(who)[-1]

    def letter(self, who, text, to=None, sender=None, subject=None, headers=None, files=None):
        """A reply to `to`, or to the writer's latest mail. With a `subject`, it is a fresh mail."""
        message = EmailMessage()
        message["From"] = sender or address_of(who)
        message["To"] = CLUB
        message["Message-ID"] = f"<{next(self._numbers)}@players.example>"
        if subject is None:
            to = to or self.latest(who)
            message["In-Reply-To"] = str(to.message["Message-ID"])
        message["Subject"] = f"Re: {to.subject}" if subject is None else subject
        for name, value in (headers or {}).items():
            message[name] = value
        message.set_content(text)
        for name, content in (files or {}).items():
            message.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)
        return message.as_bytes()

    def receive(self, raw, at=None, folder="new"):
        path = self.write(f"mail/inbox/{folder}/{next(self._numbers):06}", raw)
        os.utime(path, ((at or self.now).timestamp(),) * 2)
        return path

    def post(self, who, text, **options):
        """Puts a mail in the inbox, a minute from now."""
        self.wait(minutes=1)
        return self.receive(self.letter(who, text, **options))

    def ask(self, who, text, **options):
        """Writes, lets the worker run, and returns the first mail that the writer then gets."""
        self.tick()
        before = len(self.sent(who))
        self.post(who, text, **options)
        assert self.tick() == []
        return self.sent(who)[before]

    def mails_after(self, who, text, **options):
        """Writes, lets the worker run, and returns all that anybody then gets."""
        self.tick()
        before = len(self.all_sent())
        self.post(who, text, **options)
        self.tick()
        return self.all_sent()[before:]

    def in_italian(self):
        self.configure('language = "it"')
        return self

    def restore(self, archive):
        """Carries on in a new folder. The mailbox is elsewhere, and survives."""
        lost, self.home = self.home, self.home.with_name("restored")
        restore(self.home, archive, self.now)
        shutil.copytree(lost / "mail", self.home / "mail")
