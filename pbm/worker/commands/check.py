"""`pbm check`: every file, the mail logins and the PDF libraries."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pbm.club.campaign import CampaignFiles, campaign_names, read_campaign
from pbm.club.sentences import load_lexicons
from pbm.club.settings import SETTINGS_FILE
from pbm.engine.notes import CommandError, Fault, Note, note
from pbm.engine.registry import load_game
from pbm.mail.transport.base import FoldersMissing, ServerDown
from pbm.render.catalogue import Catalogue, read_translations
from pbm.render.maps import load_artwork
from pbm.render.pages import environment
from pbm.store.drives import is_on_network_drive
from pbm.store.health import AUTOMATIC_BACKUPS, BACKUPS
from pbm.store.models import Campaign
from pbm.worker.commands.map_preview import preview_path, write_preview
from pbm.worker.runtime.incidents import why_down
from pbm.worker.runtime.open_club import OUTPUTS, Club, open_readonly, template_folders
from pbm.worker.runtime.outputs import try_writing


@dataclass(frozen=True)
class CheckResult:
    subject: Note
    faults: tuple[Note | Fault, ...] = ()
    warnings: tuple[Note, ...] = ()
    is_outgoing_server: bool = False
    down: str = ""
    """The `reason` of a server that was down."""


def check(home: Path) -> Iterator[CheckResult]:
    with open_readonly(home) as club:
        settings = club.settings
        yield CheckResult(note("as_written", text=SETTINGS_FILE))
        if (folder := _check_folder(home)).faults or folder.warnings:
            yield folder
        sound: dict[str, CampaignFiles] = {}

        def read(name: str) -> None:
            sound[name] = read_campaign(home, name, settings, started=bool(Campaign.where("name = ?", name)))

        for name in campaign_names(home):
            found = run_check(note("checked_campaign", name=name), partial(read, name))
            if name in sound and (samples := sound[name].with_sample_addresses):
                found = replace(found, warnings=(note("sample_addresses", people=samples), note("mend_samples")))
            if name in sound:
                doubts = load_game(sound[name].settings.game).warnings(sound[name].setup)
                found = replace(found, warnings=(*found.warnings, *doubts))
            yield found
        if (home / "templates").is_dir():
            yield run_check(note("as_written", text="templates/"), partial(_check_templates, club))
        if any(home.glob("mailbox_rules/**/sentences.*.toml")):
            games = {files.settings.game for files in sound.values()}
            yield run_check(note("as_written", text="mailbox_rules/"), partial(_check_sentences, club, games))
        yield from check_servers(club)
        yield (libraries := run_check(note("checked_pdf"), check_pdf_libraries))
        for name, files in sound.items():
            if not libraries.faults and (path := preview_path(home, name, files)):
                yield run_check(
                    note("checked_preview", file=str(path)), partial(write_preview, club, name, files, path)
                )


def check_servers(club: Club) -> Iterator[CheckResult]:
    settings = club.settings
    inbox = note("checked_imap", host=settings.imap.host) if settings.imap else note("checked_maildir_inbox")
    yield run_check(inbox, lambda: club.inbox().check())
    outbox = note("checked_smtp", host=settings.smtp.host) if settings.smtp else note("checked_maildir_sent")
    yield replace(run_check(outbox, lambda: club.sender().check()), is_outgoing_server=True)


def check_pdf_libraries() -> None:
    try:
        from pbm.render.pdf import make_pdf
    except OSError:
        platform = sys.platform if sys.platform in ("darwin", "win32") else "linux"
        raise CommandError(note(f"pango_missing_{platform}")) from None
    make_pdf("<p>pbm</p>", [])


def run_check(subject: Note, test: Callable[[], object]) -> CheckResult:
    try:
        test()
    except CommandError as refused:
        return CheckResult(subject, refused.reasons)
    except ServerDown as down:
        return CheckResult(subject, (why_down(down),), down=down.reason)
    except FoldersMissing as error:
        return CheckResult(subject, (note("folders_missing", missing=error.missing, known=error.known),))
    return CheckResult(subject)


def _check_folder(home: Path) -> CheckResult:
    faults = []
    for folder in (home, home / OUTPUTS, *home.glob(f"{OUTPUTS}/*/"), home / BACKUPS, home / AUTOMATIC_BACKUPS):
        try:
            if folder.exists():
                try_writing(folder)
        except OSError as error:
            faults.append(note("folder_not_writable", folder=str(folder), detail=error.strerror))
    warnings = (note("on_network_drive"),) if is_on_network_drive(home) else ()
    return CheckResult(note("as_written", text=str(home)), tuple(faults), warnings)


def _check_sentences(club: Club, games: set[str]) -> None:
    for name in sorted(games):
        load_lexicons(club.home, load_game(name), club.settings.language)


def _check_templates(club: Club) -> None:
    root = club.home / "templates"
    faults = []
    for path in sorted(root.rglob("*")):
        name = path.relative_to(root).as_posix()
        try:
            if path.suffix in (".txt", ".html", ".j2") and "fonts" not in path.parts:
                environment(tuple(template_folders(club.home, None))).get_template(name)
            elif path.suffix == ".toml":
                Catalogue([path.parent.parent], "en")
            elif path.suffix == ".json" and path.parent.name == "maps":
                load_artwork(path)
            elif path.suffix == ".po":
                read_translations(path, path.stat().st_mtime_ns)
        except Exception as error:
            what = note("file_unreadable", detail=str(error) or type(error).__name__)
            faults.append(Fault(file=f"templates/{name}", row=getattr(error, "lineno", 0) or 0, what=what))
    if faults:
        raise CommandError(*faults)
