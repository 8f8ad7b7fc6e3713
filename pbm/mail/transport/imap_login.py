"""A logged-in IMAP connection, whose every fault becomes ServerDown."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from pbm.mail.transport.base import Server
from pbm.mail.transport.connection import secret_of, server_down, tls_context

if TYPE_CHECKING:
    from imapclient import IMAPClient


@contextmanager
def logged_in(server: Server) -> Iterator["IMAPClient"]:
    from imapclient import IMAPClient
    from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

    # imapclient meets a reply that it cannot parse with any of the built-in ones.
    faults = (OSError, IMAPClientError, ValueError, LookupError, AssertionError)
    secret = secret_of(server)
    context = None if server.security == "none" else tls_context(server)
    client = None
    try:
        client = IMAPClient(
            server.host, server.port, ssl=server.security == "tls", ssl_context=context, timeout=server.timeout
        )
        # Otherwise times come back naive, shifted by today's offset rather than their own.
        client.normalise_times = False
        if server.security == "starttls":
            client.starttls(context)
        _log_in(client, server, secret)
        yield client
        with suppress(*faults):
            client.logout()
    except LoginError as error:
        is_outage = isinstance(error.__context__, IMAPClientAbortError) or "[UNAVAILABLE]" in str(error)
        raise server_down(error, server, secret, "unreachable" if is_outage else "login") from None
    except faults as error:
        raise server_down(error, server, secret) from None
    finally:
        if client is not None:
            with suppress(*faults):
                client.shutdown()


def _log_in(client: "IMAPClient", server: Server, secret: str) -> None:
    if server.oauth:
        client.oauth2_login(server.user, secret)
    elif (server.user + secret).isascii() and server.user.isprintable() and " " not in server.user:
        client.login(server.user, secret)
    else:
        client.plain_login(server.user, secret)
