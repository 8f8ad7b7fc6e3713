"""pbm.toml: the club's address, language and mail servers."""

import ipaddress
import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from pbm.club.fields import Address, Language, Settings, ZoneName, lower_case, one_or_more, wrong
from pbm.club.providers import providers
from pbm.club.text_files import expanded, read_text
from pbm.club.toml_files import TomlFile
from pbm.engine.notes import CommandError, Fault, note

SETTINGS_FILE = "pbm.toml"
_SECRETS = ("password_env", "password_file", "token_command")
_TOKEN_TIMEOUT = 60


class ServerSettings(Settings):
    host: str
    port: int | None = Field(default=None, ge=1, le=65535)
    security: Annotated[Literal["tls", "starttls", "none"], lower_case] = "tls"
    user: str = ""
    password_env: str = ""
    password_file: str = ""
    token_command: str = ""
    ca_file: str = ""

    @model_validator(mode="after")
    def _is_safe(self) -> Self:
        if self.security == "none" and not _is_loopback(self.host):
            raise wrong("setting_unencrypted")
        if sum(bool(getattr(self, key)) for key in _SECRETS) > 1:
            raise wrong("setting_two_secrets")
        return self

    @property
    def has_secret(self) -> bool:
        return any(getattr(self, key) for key in _SECRETS)

    def secret(self, home: Path) -> str:
        if self.password_file:
            if not (kept := password_in(home / expanded(self.password_file), self.password_file)):
                raise CommandError(Fault(file=self.password_file, what=note("password_file_empty")))
            return kept
        if self.token_command:
            return _token(self.token_command, home)
        if not (password := os.environ.get(self.password_env)):
            raise CommandError(note("password_not_set", variable=self.password_env))
        return password


class ImapSettings(ServerSettings):
    folders: Annotated[list[str], one_or_more] = ["INBOX"]

    @model_validator(mode="after")
    def _can_log_in(self) -> Self:
        if not self.has_secret:
            raise wrong("setting_no_secret")
        return self


class SmtpSettings(ServerSettings):
    per_minute: int | None = Field(default=None, ge=1)


class ClubSettings(Settings):
    address: Address
    language: Language = "en"
    timezone: ZoneName = "UTC"
    senders: Annotated[Literal["code", "address"], lower_case] = "code"
    trusted_authserv: str = ""
    provider: str = ""
    imap: ImapSettings | None = None
    smtp: SmtpSettings | None = None


def read_settings(home: Path) -> ClubSettings:
    if not (home / SETTINGS_FILE).exists():
        if above := _club_above(home):
            raise CommandError(note("club_is_above", folder=str(home), club=str(above)))
        raise CommandError(note("no_club_here", folder=str(home)))
    file = TomlFile(home / SETTINGS_FILE, SETTINGS_FILE)
    content = dict(file.content)
    if provider := str(content.get("provider", "")).lower():
        if provider not in providers():
            raise CommandError(
                file.fault("provider", note("setting_choice", key="provider", choices=list(providers())))
            )
        imap, smtp = (table if isinstance(table := content.get(key), dict) else {} for key in ("imap", "smtp"))
        # A provider has one login for both servers.
        login = {} if smtp.keys() & set(_SECRETS) else {key: imap[key] for key in ("user", *_SECRETS) if key in imap}
        content["imap"] = providers()[provider]["imap"] | imap
        content["smtp"] = providers()[provider]["smtp"] | login | smtp
    return file.validated(ClubSettings, content)


def locale_of(home: Path) -> tuple[str, str]:
    """The club's language and zone, as far as they can be told from settings that may be broken."""
    home = home if (home / SETTINGS_FILE).exists() else _club_above(home) or home
    try:
        settings = read_settings(home)
    except CommandError:
        try:
            text = read_text(home / SETTINGS_FILE, SETTINGS_FILE)
        except CommandError:
            text = ""
        found = re.search(r"^\s*language\W+(it|pl)\b", text.lower(), re.MULTILINE)
        return found[1] if found else "en", "UTC"
    return settings.language, settings.timezone


def password_in(path: Path, label: str) -> str:
    """Blank lines do not count, but spaces may be part of a password."""
    return "\n".join(line for line in read_text(path, label).split("\n") if line.strip())


def _club_above(folder: Path) -> Path | None:
    return next((parent for parent in folder.parents if (parent / SETTINGS_FILE).is_file()), None)


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _token(command: str, home: Path) -> str:
    try:
        # Windows splits a command itself, and its paths hold backslashes.
        words = command if os.name == "nt" else shlex.split(command)
        done = subprocess.run(words, cwd=home, capture_output=True, text=True, timeout=_TOKEN_TIMEOUT)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        raise CommandError(note("token_command_failed")) from None
    if done.returncode or not done.stdout.strip():
        raise CommandError(note("token_command_failed"))
    return done.stdout.strip()
