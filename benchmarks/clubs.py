"""A club whose inbox is on Dovecot, and whose Ludus players are bots that write real mail."""

import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from copy import copy
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid
from pathlib import Path
from random import Random
from secrets import token_hex
from typing import Any, Self

from benchmarks.measuring import PBM, Took, expect, stopwatch
from pbm.engine.orders import Order
from pbm.engine.protocol import Option
from pbm.engine.registry import load_game
from pbm.store.database import DATABASE_FILE
from pbm.store.models import Campaign, Outgoing, Seat
from pbm.worker.campaign import deadlines
from pbm.worker.campaign.referee import Referee
from pbm.worker.commands.scaffold import write_campaign
from pbm.worker.commands.start import start
from pbm.worker.runtime.open_club import open_readonly
from pbm.worker.runtime.renderer import Renderer
from pbm.worker.tick.run import tick
from tests.support.servers import ImapServer

GAME = "ludus"
ADDRESS = "info@club.example"
# Dovecot takes no arrival time in the future, and 200 turns last years.
_START = datetime(2010, 1, 4, 10, tzinfo=UTC)
_SETTINGS = """address = "{address}"
language = "it"
timezone = "Europe/Rome"

[imap]
host = "{server.host}"
port = {server.port}
user = "{server.user}"
password_file = "password"
ca_file = "{server.ca_file}"
"""
_NO_FILES = """CREATE TRIGGER no_files AFTER INSERT ON outgoing
BEGIN UPDATE outgoing SET documents = '[]' WHERE id = new.id; END"""
_APPENDED_AT_ONCE = 500


class BotClub:
    """Its mail leaves without attachments until `attach_files` is called, for PDFs would drown all else.

    `ticking` adds up the time of its ticks. Without the `first_tick`, its opening mail waits, with its attachments.
    """

    def __init__(self, home: Path, server: ImapServer, campaigns: int, players: int, first_tick: bool = True) -> None:
        self.home = home
        self.server = replace(server, user=f"{token_hex(8)}@club.example")
        self.now = _START
        self.chance = Random(1)
        self.ticking = Took()
        self._client = self.server.client()
        self._wording = Renderer(None, load_game(GAME), "it").wording()
        home.mkdir()
        (home / "pbm.toml").write_text(_SETTINGS.format(address=ADDRESS, server=self.server))
        (home / "password").write_text(self.server.password)
        for number in range(campaigns):
            self._start(f"city{number}", players)
        if first_tick:
            self.sql("UPDATE outgoing SET documents = '[]'")
            self.sql(_NO_FILES)
            self.tick()

    def attach_files(self) -> None:
        self.sql("DROP TRIGGER no_files")

    def copied_to(self, home: Path) -> Self:
        """The copy reads the same inbox."""
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(self.home, home, ignore=shutil.ignore_patterns("mail", "outputs"))
        other = copy(self)
        other.home = home
        return other

    def sql(self, statement: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(self.home / DATABASE_FILE, isolation_level=None)) as database:
            return database.execute(statement, values).fetchall()

    def count(self, rows: str, *values: object) -> int:
        return int(self.sql(f"SELECT count(*) FROM {rows}", *values)[0][0])

    @property
    def turn(self) -> int:
        """That of the campaign which is furthest behind."""
        return int(self.sql("SELECT min(turn) FROM campaign")[0][0])

    @property
    def tick_command(self) -> tuple[list[str], dict[str, str]]:
        """With its environment."""
        return [*PBM, "tick"], {"PBM_HOME": str(self.home), "PBM_NOW": self.now.isoformat()}

    def tick(self) -> None:
        with stopwatch(self.ticking):
            faults = tick(self.home, self.now)
        expect(not faults, str(faults))

    @contextmanager
    def referees(self) -> Iterator[list[Referee]]:
        with open_readonly(self.home) as club:
            yield [Referee(club, campaign) for campaign in Campaign.select()]

    def play_until(self, turn: int) -> None:
        while self.turn < turn:
            self.write_or_wait()
            self.tick()

    def write_or_wait(self) -> None:
        """Whoever owes something in the turn writes. If nobody does, the clock goes to the next deadline."""
        letters, dues, turn = [], [], self.turn
        with self.referees() as referees:
            for referee in (one for one in referees if one.campaign.turn == turn):
                timed = deadlines.open_deadlines(referee)
                dues.append(timed[0][0].due)
                # One at a time where each must hear the other first, as in a battle report.
                owing = {player for _, wait in timed for player in wait.owed_by[: None if wait.sealed else 1]}
                for seat in (seat for seat in referee.seats if seat.player in owing):
                    if groups := referee.game.bot(referee.state, seat.player, self.chance):
                        letters.append(self.letter(seat, [one for group in groups for one in group]))
        self.post(letters)
        if not letters:
            self.now = max(self.now, *dues)

    def letter(self, seat: Seat, orders: Sequence[Order], quoting: bool = True) -> bytes:
        """A reply that quotes the whole of the seat's last mail, or else a fresh mail with its subject."""
        latest = Outgoing.select().where(Outgoing.seat == seat, Outgoing.status == "sent").order_by(-Outgoing.id).get()
        text = "\n".join(self._wording.spell(one) for one in orders)
        mail = self.headed(f"{seat.player} <{seat.addresses[0]}>", f"Re: Turno {latest.tag}")
        if quoting:
            mail["In-Reply-To"] = mail["References"] = latest.message_id
            quote = "\n".join(f"> {line}" for line in latest.text.splitlines())
            opening = f"Il giorno lun 4 gen 2010 alle ore 11:00 <{ADDRESS}> ha scritto:"
            text = f"Ciao!\n\n{text}\n\nGrazie,\n{seat.player}\n\n{opening}\n{quote}"
        mail.set_content(text)
        return mail.as_bytes()

    def headed(self, sender: str, subject: str) -> EmailMessage:
        mail = EmailMessage(policy.SMTP)
        mail["From"], mail["To"], mail["Subject"] = sender, ADDRESS, subject
        mail["Date"], mail["Message-ID"] = format_datetime(self.now), make_msgid(domain="players.example")
        return mail

    def post(self, letters: Sequence[bytes]) -> None:
        """They arrive an hour from now, and the clock moves on to then."""
        self.now += timedelta(hours=1)
        for at in range(0, len(letters), _APPENDED_AT_ONCE):
            batch = letters[at : at + _APPENDED_AT_ONCE]
            self._client.multiappend("INBOX", [{"msg": raw, "date": self.now} for raw in batch])

    def _start(self, name: str, players: int) -> None:
        folder = write_campaign(self.home, name, GAME, players, for_bots=True)
        (folder / "campaign.toml").write_text(f'game = "{GAME}"\ngm = ["gm@{name}.example"]\n')
        # The sample mission would end the campaign.
        (folder / "mission.toml").unlink()
        table = folder / "players.csv"
        table.write_text(table.read_text().replace("@players.example", f"@{name}.example"))
        start(self.home, name, self.now)


def legal_moves(referee: Referee, seat: Seat) -> list[Option]:
    options = referee.game.options(referee.state, seat.player) if seat.player else []
    return [option for option in options if option[0].word in ("DESTINATION", "CAMP", "STAY")]
