"""A club whose mail goes through the loopback servers."""

from datetime import UTC, datetime

from tests.support.harness import Club, Mail


def section(name, server, extra=""):
    login = f'user = "{server.user}"\npassword_file = "{name}.password"\n' if server.user else ""
    return (
        f'[{name}]\nhost = "{server.host}"\nport = {server.port}\nsecurity = "{server.security}"\n'
        f'{login}ca_file = "{server.ca_file}"\n{extra}\n'
    )


class OnlineClub(Club):
    def __init__(self, home, smtp, imap=None, smtp_extra=""):
        settings = section("smtp", smtp, smtp_extra) + (section("imap", imap) if imap else "")
        # Dovecot will not stamp a mail with a time still to come.
        super().__init__(home, settings, datetime(2025, 11, 3, 10, tzinfo=UTC))
        self.smtp, self.imap = smtp, imap
        self.write("smtp.password", f"{smtp.password}\r\n")
        self.write("imap.password", imap.password if imap else "")

    def all_sent(self):
        return [Mail(raw) for _, raw in self.smtp.received]

    def append(self, raw, flags=(), folder="INBOX"):
        with self.imap.client() as client:
            client.append(folder, raw.replace(b"\n", b"\r\n"), flags, self.now)
