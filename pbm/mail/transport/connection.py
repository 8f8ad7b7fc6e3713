"""What IMAP and SMTP connections share: verified TLS, the secret, and faults that never show it."""

import base64
import re
import ssl

from pbm.mail.clean_text import one_line
from pbm.mail.transport.base import Server, ServerDown

_LONGEST_DETAIL = 500
_NOT_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE")


def tls_context(server: Server) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=server.ca_file)
    except OSError as error:
        raise ServerDown("certificate", f"{server.ca_file}: {error}") from None


def secret_of(server: Server) -> str:
    try:
        secret = server.secret().rstrip("\r\n")
    except ServerDown:
        raise
    except Exception as error:
        raise ServerDown("login", str(error)) from error
    if any(character in secret for character in "\r\n\0"):
        raise ServerDown("login", "the password or token holds a line break")
    return secret


def sasl_response(server: Server, secret: str) -> str:
    """The encoded response for XOAUTH2, or else PLAIN."""
    text = f"user={server.user}\1auth=Bearer {secret}\1\1" if server.oauth else f"\0{server.user}\0{secret}"
    return _base64(text)


def without_secret(text: str, server: Server, secret: str) -> str:
    """Servers may echo what they were sent."""
    if secret:
        escaped = secret.replace("\\", "\\\\").replace('"', '\\"')
        for form in (sasl_response(server, secret), _base64(secret), escaped, repr(secret)[1:-1], secret):
            text = text.replace(form, "***")
    return one_line(text)[:_LONGEST_DETAIL]


def server_down(error: Exception, server: Server, secret: str, reason: str = "unreachable") -> ServerDown:
    if isinstance(error, ssl.SSLCertVerificationError):
        reason = "certificate"
    elif isinstance(error, ssl.SSLError) and getattr(error, "reason", None) in _NOT_TLS:
        reason = "security"
    # imaplib prints a server's words as a bytes literal.
    text = re.sub(r"^b(['\"])(.*)\1$", r"\2", str(error))
    detail = without_secret(text or type(error).__name__, server, secret)
    return ServerDown(reason, f"{server.host}:{server.port}: {detail}")


def _base64(text: str) -> str:
    return base64.b64encode(text.encode(errors="surrogateescape")).decode()
