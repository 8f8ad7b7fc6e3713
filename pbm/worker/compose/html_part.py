"""The HTML part of a mail, made from the same lines as its text, in which the orders that it offers are links."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from pydantic_core import to_jsonable_python

from pbm.engine.orders import order
from pbm.engine.protocol import Option, View
from pbm.mail.links import mailto
from pbm.render.mail_blocks import lay_out
from pbm.render.mail_lines import Line
from pbm.render.pages import render_page
from pbm.store.mail_metadata import MailMetadata
from pbm.worker.runtime.renderer import Renderer
from pbm.worker.runtime.subjects import of_link

HTML_TEMPLATE = "mail/html_part.html"
# Gmail cuts a mail off at 102 kB of HTML, and the encoding adds up to a tenth.
_MOST_BYTES = 90_000


@dataclass(frozen=True)
class Envelope:
    """What a link's mail needs in order to count as a reply."""

    club_address: str
    subject: str
    message_id: str
    mail_id: int


def make_html(
    renderer: Renderer, context: View, metadata: MailMetadata, lines: Sequence[Line], envelope: Envelope, picture: str
) -> str:
    """`picture` is the Content-ID of the map, if the mail has one."""
    wording = renderer.wording_for(context)

    @cache
    def link(option: Option) -> str:
        body = [wording.spell(one) for one in option]
        return mailto(envelope.club_address, of_link(envelope.subject, envelope.mail_id), body, envelope.message_id)

    said = "\n".join(line.words for line in lines)
    quotations = {wording.show(to_jsonable_python(one)): one for one in (*metadata.options, *_answers(metadata))}
    links = {quotation: link(option) for quotation, option in quotations.items() if quotation in said}
    # A question about held orders has one answer, which other buttons would bury.
    options = [] if metadata.held else metadata.options
    while True:
        layout = lay_out(lines, options, links, wording, link)
        page = {"subject": envelope.subject, "layout": layout, "rows": layout.all_rows, "picture": picture}
        html = render_page(renderer.folders, wording, HTML_TEMPLATE, page)
        if len(html.encode()) <= _MOST_BYTES or not options:
            return html
        options = _without_the_commonest_word(options)


def _without_the_commonest_word(options: Sequence[Option]) -> list[Option]:
    """Such as the skills of several heroes at once. The words of the mail still say how to type them."""
    [(word, _)] = Counter(option[0].word for option in options).most_common(1)
    return [option for option in options if option[0].word != word]


def _answers(metadata: MailMetadata) -> Iterator[Option]:
    """The answers to the mail's own questions. Any other order in its text may be a mere example."""
    yield from metadata.choices
    if metadata.held:
        yield (order("CONFIRM", metadata.held),)
    for options in metadata.decisions.values():
        yield from options
