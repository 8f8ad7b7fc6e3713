"""Sending through an SMTP server."""

import base64
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from pbm.mail.addresses import ascii_address
from pbm.mail.transport.base import Rejected, Server, ServerDown, Stage
from pbm.mail.transport.connection import sasl_response, secret_of, server_down, tls_context, without_secret

if TYPE_CHECKING:
    from smtplib import SMTP

_LOGIN_NEEDED = 530
_LINE_END = re.compile(rb"\r\n|\r|\n")


class SmtpSender:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._connection: SMTP | None = None
        self._secret = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._connection is not None:
            with suppress(OSError):
                self._connection.quit()
        self._drop()

    def check(self) -> None:
        with SmtpSender(self._server) as trial:
            trial._connect()

    def send(self, raw: bytes, sender: str, recipient: str) -> None:
        import smtplib

        connection, content = self._address(sender, recipient), _LINE_END.sub(b"\r\n", raw)
        limit = connection.esmtp_features.get("size", "")
        # Some servers hang up on an oversize mail without a word.
        if limit.isdecimal() and 0 < int(limit) < len(content):
            raise self._refusal(552, f"SIZE {limit}".encode(), "content")
        try:
            _set_timeout(connection, self._server.data_timeout)
            code, reply = connection.data(content)
            _set_timeout(connection, self._server.timeout)
        except smtplib.SMTPDataError as error:
            _set_timeout(connection, self._server.timeout)
            code, reply = error.smtp_code, error.smtp_error if isinstance(error.smtp_error, bytes) else b""
        except OSError as error:
            self._drop()
            raise Rejected(False, server_down(error, self._server, self._secret).detail, "unanswered") from None
        if code != 250:
            raise self._refusal(code, reply, "content")

    def takes_recipient(self, sender: str, recipient: str) -> bool:
        try:
            self._address(sender, recipient)
        except Rejected:
            return False
        self._reset()
        return True

    def _address(self, sender: str, recipient: str) -> "SMTP":
        """Opens a mail transaction, up to where its content would follow."""
        from_address, to_address = ascii_address(sender), ascii_address(recipient)
        if from_address is None:
            raise ServerDown("login", f"not a usable sender address: {sender!r}")
        if to_address is None:
            raise Rejected(True, f"not a usable address: {recipient!r}", "address")
        try:
            connection = self._begin(from_address)
            code, reply = connection.docmd("RCPT", f"TO:<{to_address}>")
        except OSError as error:
            self._drop()
            raise server_down(error, self._server, self._secret) from None
        if code not in (250, 251):
            raise self._refusal(code, reply, "recipient")
        return connection

    def _begin(self, sender: str) -> "SMTP":
        # Servers close a connection that has idled or carried many mails; that is no outage.
        if self._connection is not None:
            with suppress(OSError):
                if self._connection.docmd("MAIL", f"FROM:<{sender}>")[0] == 250:
                    return self._connection
            self._drop()
        connection = self._connect()
        code, reply = connection.docmd("MAIL", f"FROM:<{sender}>")
        if code != 250:
            raise self._account_refusal(code, reply, is_login=code == _LOGIN_NEEDED)
        return connection

    def _connect(self) -> "SMTP":
        import smtplib

        server = self._server
        self._secret = secret_of(server) if server.user else ""
        # Left to itself, smtplib looks up this machine's name, slowly, and discloses it in every mail.
        greeting = "[127.0.0.1]"
        try:
            if server.security == "tls":
                self._connection = smtplib.SMTP_SSL(
                    server.host, server.port, greeting, timeout=server.timeout, context=tls_context(server)
                )
            else:
                self._connection = smtplib.SMTP(server.host, server.port, greeting, timeout=server.timeout)
            if server.security == "starttls":
                self._connection.starttls(context=tls_context(server))
            self._connection.ehlo_or_helo_if_needed()
            if server.user:
                self._log_in(self._connection)
        except (OSError, UnicodeError) as error:
            self._drop()
            greeted_with_no = isinstance(error, smtplib.SMTPConnectError) and error.smtp_code >= 400
            raise server_down(error, server, self._secret, "refusing" if greeted_with_no else "unreachable") from None
        except ServerDown:
            self._drop()
            raise
        return self._connection

    def _log_in(self, connection: "SMTP") -> None:
        # smtplib's own login cannot send a password that is not ASCII.
        offered = connection.esmtp_features.get("auth", "").upper().split()
        if self._server.oauth or "PLAIN" in offered or "LOGIN" not in offered:
            mechanism = "XOAUTH2" if self._server.oauth else "PLAIN"
            answers = [sasl_response(self._server, self._secret), ""]
        else:
            mechanism = "LOGIN"
            answers = [base64.b64encode(text.encode()).decode() for text in (self._server.user, self._secret)]
        code, reply = connection.docmd("AUTH", f"{mechanism} {answers[0]}")
        if code == 334:
            code, reply = connection.docmd(answers[1])
        if code != 235:
            raise self._account_refusal(code, reply, is_login=code >= 500)

    def _refusal(self, code: int, reply: bytes, stage: Stage) -> Rejected | ServerDown:
        if code == _LOGIN_NEEDED:
            return self._account_refusal(code, reply, is_login=True)
        self._reset()
        return Rejected(code >= 500, self._detail(code, reply), stage)

    def _account_refusal(self, code: int, reply: bytes, is_login: bool) -> ServerDown:
        self._drop()
        return ServerDown("login" if is_login else "refusing", self._detail(code, reply))

    def _reset(self) -> None:
        if self._connection is not None:
            try:
                self._connection.rset()
            except OSError:
                self._drop()

    def _detail(self, code: int, reply: bytes) -> str:
        return without_secret(f"{code} {reply.decode(errors='replace')}", self._server, self._secret)

    def _drop(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None


def _set_timeout(connection: "SMTP", seconds: float) -> None:
    if connection.sock:
        connection.sock.settimeout(seconds)
