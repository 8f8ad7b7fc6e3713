"""Sending through an SMTP server."""

import base64
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from pbm.mail.addresses import ascii_address
from pbm.mail.transport.base import Rejected, Server, ServerDown
from pbm.mail.transport.connection import sasl_response, secret_of, server_down, tls_context, without_secret

if TYPE_CHECKING:
    from smtplib import SMTP

_CLOSING = 421
_LOGIN_NEEDED = 530
# Servers often hold back a refusal of the account until RCPT or DATA. It must not count against the recipient.
_ACCOUNT_REFUSED = re.compile(r"sender address rejected|SendAsDenied|authentication required|\b5\.7\.60\b", re.I)
_ACCOUNT_OVER_QUOTA = re.compile(r"\b5\.4\.5\b|SubmissionQuotaExceeded", re.I)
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

        from_address, to_address = ascii_address(sender), ascii_address(recipient)
        if from_address is None:
            raise ServerDown("login", f"not a usable sender address: {sender!r}")
        if to_address is None:
            raise Rejected(True, f"not a usable address: {recipient!r}")
        try:
            connection = self._begin(from_address)
            code, reply = connection.docmd("RCPT", f"TO:<{to_address}>")
            if code in (250, 251):
                code, reply = connection.data(_LINE_END.sub(b"\r\n", raw))
                if code == 250:
                    return
        except smtplib.SMTPDataError as error:
            code, reply = error.smtp_code, bytes(error.smtp_error) if isinstance(error.smtp_error, bytes) else b""
        except OSError as error:
            self._drop()
            raise server_down(error, self._server, self._secret) from None
        raise self._refusal(code, reply)

    def _begin(self, sender: str) -> "SMTP":
        """Open a mail transaction."""
        # Servers close a connection that has idled or carried many mails; that is no outage.
        if self._connection is not None:
            with suppress(OSError):
                if self._connection.docmd("MAIL", f"FROM:<{sender}>")[0] == 250:
                    return self._connection
            self._drop()
        connection = self._connect()
        code, reply = connection.docmd("MAIL", f"FROM:<{sender}>")
        if code != 250:
            raise self._account_refusal(code, reply)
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
            raise server_down(error, server, self._secret) from None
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
            raise self._account_refusal(code, reply)

    def _refusal(self, code: int, reply: bytes) -> Rejected | ServerDown:
        detail = self._detail(code, reply)
        if code == _LOGIN_NEEDED or _ACCOUNT_REFUSED.search(detail):
            return self._account_refusal(code, reply)
        if code == _CLOSING or code < 400 or _ACCOUNT_OVER_QUOTA.search(detail):
            self._drop()
            return ServerDown("unreachable", detail)
        if self._connection is not None:
            try:
                self._connection.rset()
            except OSError:
                self._drop()
        return Rejected(code >= 500, detail)

    def _account_refusal(self, code: int, reply: bytes) -> ServerDown:
        self._drop()
        return ServerDown("login" if code >= 500 else "unreachable", self._detail(code, reply))

    def _detail(self, code: int, reply: bytes) -> str:
        return without_secret(f"{code} {reply.decode(errors='replace')}", self._server, self._secret)

    def _drop(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None
