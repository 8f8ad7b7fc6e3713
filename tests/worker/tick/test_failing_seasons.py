"""Whole seasons over real IMAP and SMTP servers that fail at random.

PBM_SEASONS sets how many are played, and pytest's -s prints the faults that they met.
The players know only what their mail tells them.
"""

import json
import os
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest

from tests.support.failing_servers import ALL_BOUNCE, WORKER_OFF, Failures, proxy_to
from tests.support.harness import Mail, address_of
from tests.support.online_club import OnlineClub
from tests.support.servers import imap_server, smtp_server

# In each of the last five, a notice that left alone or late meets an outage.
SEEDS = sorted({*range(int(os.environ.get("PBM_SEASONS", "4"))), 29, 43, 77, 134, 179})
TURNS = 2
SETTINGS = f'turns = {TURNS}\n[deadlines]\nmove = "2 days"\nreminders = ["12 hours"]\n'
START = datetime(2024, 3, 4, 9, tzinfo=UTC)
NO_NEW_FAULTS, MUST_BE_OVER = START + timedelta(days=10), START + timedelta(days=35)
# Half of the 12 hours by which a deadline moves.
IN_TIME = timedelta(hours=6)


@dataclass
class Player:
    """`told` has, for each turn, when a mail named a deadline and which. `orders` has the gold that each turn added."""

    name: str
    address: str
    told: dict = field(default_factory=dict)
    orders: dict = field(default_factory=dict)
    silent_in: set = field(default_factory=set)


class Season:
    def __init__(self, seed, home, imap, smtp, proxy):
        self.chance = chance = Random(seed)
        self.imap, self.smtp, self.proxy = replace(imap, user=f"club-{seed}"), smtp, proxy
        self.club = OnlineClub(home, smtp, replace(self.imap, port=proxy.port))
        self.club.now = START
        self.players = [Player(name, address_of(name)) for name in ("Ada", "Ben", "Cat")]
        dead = self.players.pop(chance.randrange(3)).address if chance.random() < 0.2 else None
        for player in self.players:
            player.silent_in = {turn for turn in range(1, TURNS + 1) if chance.random() < 0.3}
        self.failures = Failures(smtp, proxy, chance, dead)
        self.counts = self.failures.counts
        self.counts["dead address"] += bool(dead)
        self.on_the_way = []
        self.closed_at = {}
        self.replaced_at = None
        self.gold = iter(range(101, 200))
        smtp.received.clear()

    def play(self):
        club = self.club
        self.person = self.imap.client()
        self.person.create_folder("Junk")
        self.person.select_folder("INBOX", readonly=True)
        self.person.logout()
        self.imap.copy_mailbox()
        self.person = self.imap.client()
        club.prepare(settings=SETTINGS)
        club.open_unsent()
        while len(self.closed_at) < TURNS or self._ask("count(*) FROM outgoing WHERE status = 'queued'"):
            assert club.now < MUST_BE_OVER, club.status()
            self._pass()
            club.wait(minutes=self.chance.choice([5, 120, 400, 700, 1000, 1400]))
        self.person.logout()

    def _pass(self):
        club, chance, failures = self.club, self.chance, self.failures
        for at, raw in sorted(mail for mail in self.on_the_way if mail[0] <= club.now):
            self.on_the_way.remove((at, raw))
            for folder in chance.choice([["INBOX"], ["INBOX"], ["Junk"], ["INBOX", "Junk"]]):
                self.person.append(folder, raw.replace(b"\n", b"\r\n"), (), at)
        failures.advance(club.now, may_begin=club.now < NO_NEW_FAULTS)
        if failures.reading == WORKER_OFF:
            return
        if not failures.reading and chance.random() < 0.05:
            self.counts["wakes before its network"] += 1
            self.proxy.cut_after = 0
            self._tick()
            self.proxy.cut_after = None
        self._tick()
        if not failures.reading:
            self._maybe_replace_a_player()
            if chance.random() < 0.08:
                self._rewind_uids()

    def _tick(self):
        club = self.club
        faults = {fault.kind for fault in club.tick()}
        assert faults <= {"trouble_inbox", "trouble_outbox", "trouble_unreachable", "trouble_file_too_large"}
        turn = self._ask("turn + (phase = 'finished') FROM campaign")
        for closed in range(len(self.closed_at) + 1, turn):
            self.closed_at[closed] = club.now
        while self.smtp.received:
            mail = Mail(self.smtp.received.pop(0)[1])
            if self.failures.sending == ALL_BOUNCE:
                self._bounce(mail)
            elif player := next((player for player in self.players if player.address == mail.to), None):
                self._read(player, mail)

    def _read(self, player, mail):
        """A player answers within five hours, once in a turn, unless the mail's deadline has passed by then."""
        now, turn = self.club.now, int(re.search(r"(\d+)\.\d+ #", mail.subject)[1])
        for written in re.findall(r"^By \w+ (\d+ \w+, \d\d:\d\d): the move", mail.text, re.MULTILINE):
            due = datetime.strptime(f"{START.year} {written}", "%Y %d %B, %H:%M").replace(
                tzinfo=ZoneInfo("Europe/Rome")
            )
            player.told.setdefault(turn, []).append((now, due))
            at = now + timedelta(minutes=self.chance.randrange(1, 300))
            if at <= due and turn not in {*player.orders, *player.silent_in}:
                player.orders[turn] = gold = next(self.gold)
                self.on_the_way.append((at, self.club.letter("", f"GOLD +{gold}\nSTAY", mail, player.address)))

    def _bounce(self, mail):
        """As Microsoft does, it has replaced the Message-ID."""
        text = f"Your message to {mail.to} couldn't be delivered.\n\nMessage-ID: <new@outlook.example>\n"
        text += f"X-PBM: {mail.message['X-PBM']}\n" * self.chance.randrange(2)
        bounce = self.club.letter("", text, sender="postmaster@club.example", subject=f"Undeliverable: {mail.subject}")
        self.on_the_way.append((self.club.now, bounce))

    def _maybe_replace_a_player(self):
        club, turn = self.club, len(self.closed_at) + 1
        silent = [player for player in self.players if turn in player.silent_in]
        due = self._ask("max(set_for) FROM deadline")
        if silent and due and not self.replaced_at and club.now < datetime.fromisoformat(due) < club.now + IN_TIME:
            self.counts["late replacement"] += 1
            player, self.replaced_at = silent[0], (turn, club.now)
            player.address, player.told[turn] = address_of("Dan"), []
            player.silent_in.remove(turn)
            club.do(f"REPLACE {player.name} {player.address}")

    def _rewind_uids(self):
        """The provider puts back an empty mailbox. What comes next gets UIDs that were used, and passes them."""
        self.counts["UIDs rewound"] += 1
        used = self.person.folder_status("INBOX")[b"UIDNEXT"]
        self.person.logout()
        self.imap.restore_mailbox()
        self.person = self.imap.client()
        soon = self.club.now + timedelta(hours=5)
        self.on_the_way += [(soon, b"From: shop@dice.example\nSubject: Offer %d\n\nBuy" % at) for at in range(used)]

    def _ask(self, sql):
        return self.club.query(f"SELECT {sql}")[0][0]

    def check(self):
        given = Counter(
            (turn, entry["speaker"], order["word"], *order["values"])
            for turn, content in self.club.query("SELECT turn, content FROM journal WHERE kind = 'orders'")
            for entry in [json.loads(content)]
            for order in entry["orders"]
        )
        written = Counter(
            (turn, player.name, *order)
            for player in self.players
            for turn, gold in player.orders.items()
            for order in (("GOLD", f"+{gold}"), ("STAY",))
        )
        assert given == written, "every order is applied once, in its turn"
        for player in self.players:
            for turn, closed_at in self.closed_at.items():
                if turn not in player.orders:
                    assert turn in player.silent_in, f"{player.name} had no chance to answer in turn {turn}"
                    told = player.told.get(turn, [])
                    assert any(at + IN_TIME <= due for at, due in told), (player.name, turn, told)
                    assert max(due for _, due in told) <= closed_at
        if self.replaced_at:
            turn, at = self.replaced_at
            assert self.closed_at[turn] >= at + timedelta(hours=12)
        assert self.club.status()["phase"] == "finished"
        self.counts.update({"orders": written.total(), "deadlines closed": TURNS})


@pytest.fixture(scope="module")
def servers():
    counts = Counter()
    with imap_server("dovecot") as imap, smtp_server("none") as smtp, proxy_to(imap.port) as proxy:
        yield imap, smtp, proxy, counts
    print(f"\n{dict(sorted(counts.items()))}")


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_every_order_counts_once_nobody_is_closed_on_untold_and_the_season_ends(
    tmp_path, html_for_pdf, quiet_dice, servers, seed
):
    *running, counts = servers
    season = Season(seed, tmp_path, *running)
    season.play()
    season.check()
    counts += season.counts
