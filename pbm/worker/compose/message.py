"""Builds the message for a queued mail: its text, its HTML part and its files."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PICTURE, SPREADSHEET
from pbm.engine.registry import load_game
from pbm.engine.text import folded_words
from pbm.mail.compose import Attachment, HtmlPart, compose
from pbm.mail.parsing.html_text import html_to_text
from pbm.render.mail_lines import Line
from pbm.store.models import Campaign, Document, Outgoing
from pbm.store.sql import run
from pbm.worker.compose.calendar_entry import calendar_for
from pbm.worker.compose.html_part import HTML_TEMPLATE, Envelope, make_html
from pbm.worker.compose.past_turns import with_past
from pbm.worker.compose.printing import Page, Printer
from pbm.worker.outbound.map_setting import map_setting
from pbm.worker.runtime import incidents, outputs
from pbm.worker.runtime.open_club import Club
from pbm.worker.runtime.outbox import NOTE, thread_of
from pbm.worker.runtime.renderer import Renderer

Made = TypeVar("Made")

# Encoded, and with the text, that makes a mail of 1 MB.
_MOST_BYTES_WITH_PICTURE = 680_000
_CALENDAR = ".ics"
_PICTURE_TYPE = "image/jpeg"
_XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass(frozen=True)
class MailVersion:
    """A mail's bytes, and the documents that were left out to make it lighter."""

    raw: bytes
    left_out: tuple[int, ...] = ()


class MessageBuilder:
    """Makes mails and their files. A document is made once in a tick, however many mails carry it."""

    def __init__(self, club: Club, printer: Printer | None = None) -> None:
        self._club = club
        self._printer = printer or Printer()
        self._renderers: dict[tuple[Path | None, str, str], Renderer] = {}
        self._files: dict[int, Attachment | None] = {}
        self._pictures: dict[int, Attachment] = {}

    def versions(self, mail: Outgoing) -> Iterator[MailVersion]:
        """The whole mail, then ever lighter ones for a server that refuses it. Each sets the mail's `text`."""
        files = {document: self._file(document) for document in mail.documents}
        made = {document: file for document, file in files.items() if file}
        message = partial(self._message, mail, files_missing=len(made) < len(files))
        attached = list(made.values())
        pictures = [self._pictures[document] for document in files if document in self._pictures][-1:]
        if pictures and sum(len(part.content) for part in (*attached, *pictures)) <= _MOST_BYTES_WITH_PICTURE:
            yield MailVersion(message(files=attached, pictures=pictures))
        yield MailVersion(message(files=attached))
        remarks = [note("file_too_large" if is_lone_file(mail) else "files_follow")] if made else []
        if made:
            yield MailVersion(message(remarks=remarks), tuple(made))
        yield MailVersion(message(remarks=remarks, with_html=False), tuple(made))

    def begin_pdfs(self, document_ids: Sequence[int]) -> None:
        """Has other processes start on them, where that is worth it."""
        wanted = [one for one in document_ids if one not in self._files and not self._printer.has_begun(one)]
        if self._printer.takes_ahead(len(wanted)):
            for document in map(Document.get_by_id, wanted):
                # A fault comes again when the file's own turn comes, and is reported then.
                with suppress(Exception):
                    renderer = self._renderer(self._club.home, document.campaign, document.language)
                    self._printer.begin(document.id, _page(document, renderer))

    def save_missed_copies(self, first_document: int) -> None:
        """Fills in what outputs/ lacks from a time when it could not be written."""
        for (document_id,) in run("SELECT id FROM document WHERE id >= ? ORDER BY id", first_document).fetchall():
            self._file(document_id)

    def _message(
        self,
        mail: Outgoing,
        *,
        files_missing: bool,
        files: Sequence[Attachment] = (),
        pictures: Sequence[Attachment] = (),
        remarks: Sequence[Note] = (),
        with_html: bool = True,
    ) -> bytes:
        club, seat = self._club, mail.seat
        news = [what.model_dump(mode="json", include={"kind", "values"}) for what in (*mail.metadata.news, *remarks)]
        context = {**mail.context, "news": news, "files_missing": files_missing}
        context["attached"] = [file.name for file in files]

        def render_text(renderer: Renderer) -> tuple[str, str, list[Line]]:
            subject = renderer.wording_for(context).say(_subject_of(mail, renderer))
            return f"{subject} {mail.tag}", *renderer.mail(mail.template, context)

        subject, text, lines = self._with_fallback(render_text, seat.campaign, seat.language, mail.template)
        envelope = Envelope(club.settings.address, subject, mail.message_id, mail.id)

        def render_html(renderer: Renderer) -> str:
            return make_html(renderer, context, mail.metadata, lines, envelope, pictures[0].name if pictures else "")

        def render_calendar(renderer: Renderer) -> list[Attachment]:
            return calendar_for(mail, renderer.wording_for(context), club.settings.address, club.now)

        html = self._optional_part(render_html, mail, HTML_TEMPLATE) if with_html else None
        calendar = self._optional_part(render_calendar, mail, _CALENDAR) or []
        mail.text = text + _only_in(html or "", text)
        return compose(
            sender=club.settings.address,
            sender_name=seat.campaign.name,
            recipient=mail.recipient,
            subject=subject,
            text=text,
            message_id=mail.message_id,
            date=club.now,
            in_reply_to=mail.in_reply_to,
            thread=thread_of(mail),
            html_part=HtmlPart(html, pictures) if html else None,
            attachments=[*files, *calendar],
        )

    def _optional_part(self, make: Callable[[Renderer], Made], mail: Outgoing, part: str) -> Made | None:
        """A part that the mail can do without."""
        campaign = mail.seat.campaign
        # By template: a mail that has the part, such as the one that tells the GM, says nothing of the others.
        key = f"part/{campaign.name}/{mail.template}/{part}"
        try:
            made = self._with_fallback(make, campaign, mail.seat.language, part)
        except Exception as error:
            what = note("trouble_mail_part", part=part, why=incidents.describe_error(self._club, error))
            incidents.report_on_mail(self._club, key, what, mail)
            return None
        if made:
            incidents.clear(key)
        return made

    def _file(self, document_id: int) -> Attachment | None:
        if document_id not in self._files:
            document = Document.get_by_id(document_id)
            key = f"document/{document.campaign.name}/{document.template}"
            self._files[document_id] = None
            try:
                self._files[document_id] = file = self._make_file(document)
                outputs.keep_copy(self._club, document, file.content)
                if document.inline:
                    self._pictures[document_id] = self._picture(document, file)
                incidents.clear(key)
            except Exception as error:
                what = note(
                    "trouble_document", file=document.file_name, why=incidents.describe_error(self._club, error)
                )
                incidents.report(self._club, key, what, document.campaign)
        return self._files[document_id]

    def _make_file(self, document: Document) -> Attachment:
        if not document.template:
            content = json.dumps(document.context, indent=1, ensure_ascii=False).encode()
            return Attachment(document.file_name, content, "application/json")
        if document.template == SPREADSHEET:
            return Attachment(document.file_name, self._workbook(document), _XLSX_TYPE)
        if document.template == PICTURE:
            return self._page_as_picture(document)

        def draw(renderer: Renderer) -> bytes:
            return self._printer.pdf(document.id, partial(_page, document, renderer))

        pdf = self._with_fallback(draw, document.campaign, document.language, document.template)
        return Attachment(document.file_name, pdf, "application/pdf")

    def _picture(self, document: Document, file: Attachment) -> Attachment:
        return Attachment(f"map-{document.id}@pbm", self._printer.picture(document.id, file.content), _PICTURE_TYPE)

    def _page_as_picture(self, document: Document) -> Attachment:
        pdf_name = document.file_name.removesuffix(PICTURE) + "pdf"
        before = Document.select(Document.id).where(
            Document.campaign == document.campaign_id, Document.id < document.id, Document.file_name == pdf_name
        )
        pdf_id = before.order_by(Document.id.desc()).scalar()
        if not (pdf := self._file(pdf_id)):
            raise FileNotFoundError(pdf_name)
        return Attachment(document.file_name, self._printer.picture(pdf_id, pdf.content), _PICTURE_TYPE)

    def _workbook(self, document: Document) -> bytes:
        from pbm.render.sheets import make_workbook

        def fill(renderer: Renderer) -> bytes:
            show = renderer.wording_for(document.context).show
            rows = document.context["view"]["rows"]
            return make_workbook({"pbm": [[show(c) if isinstance(c, dict | list) else c for c in row] for row in rows]})

        return self._with_fallback(fill, document.campaign, document.language, document.template)

    def _with_fallback(
        self, make: Callable[[Renderer], Made], campaign: Campaign, language: str, template: str
    ) -> Made:
        """A club's own template that fails gives way to the shipped one."""
        key = f"template/{campaign.name}/{template}"
        try:
            made = make(self._renderer(self._club.home, campaign, language))
        except Exception as error:
            made = make(self._renderer(None, campaign, language))
            what = note("trouble_template", template=template, why=incidents.describe_error(self._club, error))
            incidents.report(self._club, key, what, campaign)
        else:
            incidents.clear(key)
        return made

    def _renderer(self, home: Path | None, campaign: Campaign, language: str) -> Renderer:
        key = (home, campaign.game, language)
        if key not in self._renderers:
            self._renderers[key] = Renderer(home, load_game(campaign.game), language, self._club.settings.timezone)
        return self._renderers[key]


def is_lone_file(mail: Outgoing) -> bool:
    """Whether the mail only carries a file that another had to leave out."""
    return mail.template == NOTE and bool(mail.documents)


def _page(document: Document, renderer: Renderer) -> Page:
    context = with_past(document) | map_setting(document.campaign)
    context["house_rules"] = document.campaign.settings.get("house_rules")
    with_picture = document.inline or _is_sent_as_picture(document)
    return Page(renderer.page(document.template, context), renderer.folders, with_picture)


def _is_sent_as_picture(document: Document) -> bool:
    later = "SELECT 1 FROM document WHERE id > ? AND campaign_id = ? AND file_name = ?"
    name = document.file_name.removesuffix("pdf") + PICTURE
    return bool(run(later, document.id, document.campaign_id, name).fetchall())


def _subject_of(mail: Outgoing, renderer: Renderer) -> Note:
    """For plain news, the latest piece that has a phrase for a subject line."""
    headlines = (Note(kind=f"headline_{what.kind}", values=what.values) for what in reversed(mail.metadata.headlines))
    return next((one for one in headlines if renderer.has_phrase(one.kind)), Note.model_validate(mail.subject))


def _only_in(html: str, text: str) -> str:
    """The HTML part's own lines, such as its buttons. A reply may quote them, so they must be known for ours."""
    said = {folded_words(line) for line in text.splitlines()}
    lines = html_to_text(html).splitlines()
    own = [at for at, line in enumerate(lines) if folded_words(line) not in said]
    return "\n".join(lines[own[0] : own[-1] + 1]) if own else ""
