"""`pbm check`: every file, the mail logins and the PDF libraries."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pbm.club.campaign import CampaignFiles, campaign_names, read_campaign
from pbm.club.settings import SETTINGS_FILE
from pbm.engine.notes import Fault, Note, Refused, note
from pbm.mail.transport.base import FoldersMissing, ServerDown
from pbm.render.catalogue import Catalogue, read_translations
from pbm.render.maps import load_artwork
from pbm.render.pages import environment
from pbm.worker.commands.map_preview import preview_path, write_preview
from pbm.worker.runtime.incidents import described, why_down
from pbm.worker.runtime.open_club import Club, looking_at, template_folders


@dataclass(frozen=True)
class Finding:
    subject: Note
    faults: tuple[Note | Fault, ...] = ()
    warnings: tuple[Note, ...] = ()


def check(home: Path) -> Iterator[Finding]:
    with looking_at(home) as club:
        settings = club.settings
        yield Finding(note("as_written", text=SETTINGS_FILE))
        sound: dict[str, CampaignFiles] = {}

        def read(name: str) -> None:
            sound[name] = read_campaign(home, name, settings)

        for name in campaign_names(home):
            found = finding(note("checked_campaign", name=name), partial(read, name))
            if name in sound and (samples := sound[name].with_sample_addresses):
                found = replace(found, warnings=(note("sample_addresses", people=samples), note("mend_samples")))
            yield found
        if (home / "templates").is_dir():
            yield finding(note("as_written", text="templates/"), partial(_check_templates, club))
        yield from check_servers(club)
        yield (libraries := finding(note("checked_pdf"), check_pdf_libraries))
        for name, files in sound.items():
            if not libraries.faults and (path := preview_path(home, name, files)):
                yield finding(note("checked_preview", file=str(path)), partial(write_preview, club, name, files, path))


def check_servers(club: Club) -> Iterator[Finding]:
    settings = club.settings
    inbox = note("checked_imap", host=settings.imap.host) if settings.imap else note("checked_maildir_inbox")
    yield finding(inbox, lambda: club.inbox().check())
    outbox = note("checked_smtp", host=settings.smtp.host) if settings.smtp else note("checked_maildir_sent")
    yield finding(outbox, lambda: club.sender().check())


def check_pdf_libraries() -> None:
    try:
        from pbm.render.pdf import make_pdf
    except OSError:
        platform = sys.platform if sys.platform in ("darwin", "win32") else "linux"
        raise Refused(note(f"pango_missing_{platform}")) from None
    make_pdf("<p>pbm</p>", [])


def finding(subject: Note, test: Callable[[], object]) -> Finding:
    try:
        test()
    except Refused as refused:
        return Finding(subject, refused.reasons)
    except ServerDown as down:
        return Finding(subject, (why_down(down),))
    except FoldersMissing as error:
        return Finding(subject, (note("folders_missing", missing=error.missing, known=error.known),))
    return Finding(subject)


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
            what = note("file_unreadable", detail=str(error) or described(error))
            faults.append(Fault(file=f"templates/{name}", row=getattr(error, "lineno", 0) or 0, what=what))
    if faults:
        raise Refused(*faults)
