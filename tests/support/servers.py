"""Real mail servers on 127.0.0.1, with certificates from a throwaway authority."""

import asyncio
import base64
import grp
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult, Envelope, LoginPassword
from imapclient import IMAPClient

from pbm.mail.transport.base import Security, Server

HOST = "127.0.0.1"
USER = "info@club.example"
PASSWORD = "wyrdstone-42"
HANG_UP, KEEP_AND_HANG_UP = "hang up", "keep the mail and hang up"
OVER_QUOTA = "550 5.4.5 Daily user sending limit exceeded"
# With its own 500,000 rounds of hashing, each login takes a third of a second.
_PYMAP = """
import functools, pymap.config, pymap.main
pymap.config.BuiltinHash = functools.partial(pymap.config.BuiltinHash, rounds=1)
pymap.main.main()
"""


@dataclass
class Endpoint:
    port: int
    security: Security
    ca_file: Path
    host: str = HOST
    user: str = USER
    password: str = PASSWORD

    def settings(self) -> Server:
        return Server(self.host, self.port, self.security, self.user, lambda: self.password, ca_file=self.ca_file)


@dataclass
class ImapServer(Endpoint):
    def maildir(self) -> Path:
        """Where Dovecot keeps this user's mail."""
        return self.ca_file.parent / "home" / self.user / "Maildir"

    def logins(self) -> int:
        """How many Dovecot has logged for this user."""
        return (self.ca_file.parent / "output.log").read_text().count(f"Login: user=<{self.user}>")

    def copy_mailbox(self) -> None:
        subprocess.run(["cp", "-a", self.maildir(), self.maildir().with_name("copy")], check=True)

    def restore_mailbox(self) -> None:
        """As a provider does from a backup: the UIDVALIDITY stays, and UIDs are given out again."""
        shutil.rmtree(self.maildir())
        subprocess.run(["cp", "-a", self.maildir().with_name("copy"), self.maildir()], check=True)

    def client(self) -> IMAPClient:
        context = ssl.create_default_context(cafile=self.ca_file)
        client = IMAPClient(self.host, self.port, ssl=self.security == "tls", ssl_context=context, timeout=30)
        if self.security == "starttls":
            client.starttls(context)
        client.login(self.user, self.password)
        return client


@dataclass
class SmtpServer(Endpoint):
    received: list[tuple[str, bytes]] = field(default_factory=list)
    refuse: dict[str, str] = field(default_factory=dict)
    """The reply to give for a recipient or a sender, such as "550 5.1.1 No such user". `*@` and a domain stands for
    everybody there."""
    refuse_content: dict[str, str] = field(default_factory=dict)
    """The same, given only once the whole mail has been sent. HANG_UP and KEEP_AND_HANG_UP are no replies."""
    size_limit: int | None = None
    """One that the server does not announce."""
    accepts: int | None = None
    """How many more mails it takes before its daily limit is reached."""
    delay: float = 0
    """Seconds between taking a mail and saying so."""
    offered: int = 0

    async def auth_XOAUTH2(self, _server: Any, arguments: list[str]) -> AuthResult:
        expected = f"user={self.user}\1auth=Bearer {self.password}\1\1"
        return AuthResult(success=base64.b64decode(arguments[1]).decode() == expected, handled=False)

    async def handle_MAIL(self, _server: Any, _session: Any, envelope: Envelope, address: str, _options: Any) -> str:
        if address in self.refuse:
            return self.refuse[address]
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, _server: Any, _session: Any, envelope: Envelope, address: str, _options: Any) -> str:
        if reply := _reply_for(address, self.refuse):
            return reply
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: Any, _session: Any, envelope: Envelope) -> str:
        content, reply = envelope.original_content or b"", _reply_for(envelope.rcpt_tos[0], self.refuse_content)
        self.offered += 1
        if self.size_limit and len(content) > self.size_limit:
            return "554 5.0.0 Not accepted"
        if self.accepts == 0:
            return OVER_QUOTA
        if reply in ("", KEEP_AND_HANG_UP):
            self.received += [(recipient, content) for recipient in envelope.rcpt_tos]
            self.accepts = self.accepts and self.accepts - 1
        if reply in (HANG_UP, KEEP_AND_HANG_UP):
            server.transport.abort()
        await asyncio.sleep(self.delay)
        return reply or "250 OK"


def _reply_for(address: str, replies: dict[str, str]) -> str:
    return replies.get(address) or replies.get(f"*@{address.rpartition('@')[2]}") or replies.get("*", "")


def dovecot_available() -> bool:
    """Only 2.3 counts, since 2.4 has another configuration syntax. Under CI=true its absence fails the test."""
    if _dovecot() is None and os.environ.get("CI") == "true":
        pytest.fail("CI needs Dovecot 2.3 (Debian: dovecot-imapd)")
    return _dovecot() is not None


@contextmanager
def imap_server(kind: Literal["pymap", "dovecot"]) -> Iterator[ImapServer]:
    """pymap speaks STARTTLS. Dovecot speaks implicit TLS, and gives any user name a mailbox of its own.

    Dovecot does not accept an arrival time in the future: it stores the present instead.
    """
    if kind == "dovecot" and not dovecot_available():
        pytest.skip("Dovecot 2.3 is not installed")
    with _certified_folder() as folder:
        port = free_port()
        command = _dovecot_command(folder, port) if kind == "dovecot" else _pymap_command(folder, port)
        with (folder / "output.log").open("wb") as log:
            process = subprocess.Popen(command, stdout=log, stderr=log)
        try:
            _wait_until_listening(process, port, folder / "output.log")
            yield ImapServer(port, "tls" if kind == "dovecot" else "starttls", folder / "ca.pem")
        finally:
            # Dovecot must stop its own children; pymap can hang on a polite signal while clients are open.
            if kind == "dovecot":
                process.terminate()
            else:
                process.kill()
            process.wait(30)


@contextmanager
def smtp_server(security: Security = "starttls", **options: Any) -> Iterator[SmtpServer]:
    """Wants a login, unless `security` is "none". Further options go to aiosmtpd."""
    with _certified_folder() as folder:
        server = SmtpServer(free_port(), security, folder / "ca.pem", user="" if security == "none" else USER)
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(folder / "server.pem", folder / "server.key")

        def authenticate(_server: Any, _session: Any, _envelope: Any, _mechanism: str, given: Any) -> AuthResult:
            expected = LoginPassword(server.user.encode(), server.password.encode())
            return AuthResult(success=given == expected, handled=False)

        if security == "starttls":
            options |= {"tls_context": context, "require_starttls": True, "auth_required": True}
        elif security == "tls":
            # aiosmtpd does not notice implicit TLS.
            options |= {"ssl_context": context, "auth_require_tls": False}
        controller = Controller(
            server, HOST, server.port, server_hostname="club.example", authenticator=authenticate, **options
        )
        controller.start()
        try:
            yield server
        finally:
            controller.stop()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


@contextmanager
def _certified_folder() -> Iterator[Path]:
    # Not pytest's tmp_path: Dovecot's unprivileged user cannot enter that, and socket paths must be short.
    with tempfile.TemporaryDirectory(prefix="pbm-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        authority = trustme.CA()
        certificate = authority.issue_cert(HOST)
        authority.cert_pem.write_to_path(folder / "ca.pem")
        certificate.cert_chain_pems[0].write_to_path(folder / "server.pem")
        certificate.private_key_pem.write_to_path(folder / "server.key")
        yield folder


@cache
def _dovecot() -> str | None:
    program = shutil.which("dovecot") or shutil.which("dovecot", path="/usr/sbin:/usr/local/sbin")
    if program is None:
        return None
    version = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    return program if version.startswith("2.3.") else None


def _pymap_command(folder: Path, port: int) -> list[str]:
    return [
        *(sys.executable, "-c", _PYMAP),
        *("--host", HOST, "--port", str(port), "--no-service", "managesieve", "--no-service", "admin"),
        *("--cert", str(folder / "server.pem"), "--key", str(folder / "server.key")),
        *("dict", "--demo-user", USER, "--demo-password", PASSWORD),
    ]


def _dovecot_command(folder: Path, port: int) -> list[str]:
    # Dovecot refuses to handle mail as root.
    account = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
    template = (Path(__file__).parent / "dovecot.conf").read_text()
    values = {"folder": folder, "port": port, "password": PASSWORD, "user": account.pw_name}
    for name, value in (values | {"group": grp.getgrgid(account.pw_gid).gr_name}).items():
        template = template.replace(f"%({name})", str(value))
    (folder / "dovecot.conf").write_text(template)
    if os.getuid() == 0:
        os.chown(folder, account.pw_uid, account.pw_gid)
    folder.chmod(0o755)
    return [str(_dovecot()), "-F", "-c", str(folder / "dovecot.conf")]


def _wait_until_listening(process: subprocess.Popen[bytes], port: int, log: Path) -> None:
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                return
        time.sleep(0.02)
    raise RuntimeError(f"the IMAP server did not start:\n{log.read_text()}")
