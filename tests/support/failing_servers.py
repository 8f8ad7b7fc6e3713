"""The loopback servers, failing at random in the ways that real providers do."""

import select
import socket
import socketserver
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from datetime import timedelta

from tests.support.servers import HANG_UP, HOST, KEEP_AND_HANG_UP, USER

HOURS = (1, 1, 5, 14, 30, 60, 60, 170)
# Each sets the SMTP server up for one kind of bad spell.
SMTP_FAULTS = {
    "spam block": lambda smtp, chance: smtp.refuse_content.update({"*": "554 5.2.0 OutboundSpamException"}),
    "outbound block": lambda smtp, chance: smtp.refuse_content.update({"*@players.example": "552 5.2.0 spam detected"}),
    "451 to all": lambda smtp, chance: smtp.refuse.update({"*": "451 4.3.0 Try again later"}),
    "relaying denied": lambda smtp, chance: smtp.refuse.update({"*@players.example": "550 5.7.1 Relaying denied"}),
    "sender refused": lambda smtp, chance: smtp.refuse.update({USER: "421 4.7.0 Not now"}),
    "daily limit": lambda smtp, chance: setattr(smtp, "accepts", chance.randrange(4)),
    "size limit": lambda smtp, chance: setattr(smtp, "size_limit", chance.randrange(14_000, 40_000)),
    "slow reply": lambda smtp, chance: setattr(smtp, "delay", 0.01),
    "no reply, mail kept": lambda smtp, chance: smtp.refuse_content.update({"*": KEEP_AND_HANG_UP}),
    "no reply, mail lost": lambda smtp, chance: smtp.refuse_content.update({"*": HANG_UP}),
}
ALL_BOUNCE, INBOX_DOWN, INBOX_CUT, WORKER_OFF = "all mail bounces", "inbox down", "inbox cut off", "worker off"


class Proxy(socketserver.ThreadingTCPServer):
    """Passes bytes to a server and back. With `cut_after`, it hangs up once the server has sent that many."""

    def __init__(self, target_port):
        super().__init__((HOST, 0), _Relay)
        self.port, self.target_port, self.cut_after = self.server_address[1], target_port, None


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        room = self.server.cut_after
        with suppress(OSError), socket.create_connection((HOST, self.server.target_port)) as server:
            other_end = {self.request: server, server: self.request}
            for end in other_end:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while room != 0:
                source = select.select(list(other_end), [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                if source is server and room is not None:
                    data = data[:room]
                    room -= len(data)
                other_end[source].sendall(data)


@contextmanager
def proxy_to(port):
    with Proxy(port) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


class Failures:
    """At most one spell at a time on each server, and both may overlap. `counts` has what was injected."""

    def __init__(self, smtp, proxy, chance, dead_address=None):
        self._smtp, self._proxy, self._chance, self._dead = smtp, proxy, chance, dead_address
        self._ends = {}
        self.sending = self.reading = None
        self.counts = Counter()
        self._mend_smtp()

    def advance(self, now, may_begin):
        chance = self._chance
        if self.sending and now >= self._ends["sending"]:
            self._mend_smtp()
        if self.reading and now >= self._ends["reading"]:
            self.reading = None
        if may_begin and not self.sending and chance.random() < 0.5:
            self.sending = self._begin("sending", [*SMTP_FAULTS, ALL_BOUNCE], now)
            if self.sending in SMTP_FAULTS:
                SMTP_FAULTS[self.sending](self._smtp, chance)
        if may_begin and not self.reading and chance.random() < 0.2:
            self.reading = self._begin("reading", [INBOX_DOWN, INBOX_CUT, WORKER_OFF], now)
        self._proxy.cut_after = {INBOX_DOWN: 0, INBOX_CUT: chance.randrange(9000)}.get(self.reading)

    def _begin(self, side, kinds, now):
        kind = self._chance.choice(kinds)
        self._ends[side] = now + timedelta(hours=self._chance.choice(HOURS))
        self.counts[kind] += 1
        return kind

    def _mend_smtp(self):
        smtp, self.sending = self._smtp, None
        smtp.refuse = {self._dead: "550 5.1.1 No such user"} if self._dead else {}
        smtp.refuse_content, smtp.size_limit, smtp.accepts, smtp.delay = {}, None, None, 0
