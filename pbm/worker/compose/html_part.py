"""The HTML part of a mail, made from its text, in which the orders that it offers are links."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic_core import to_jsonable_python

from pbm.engine.orders import order
from pbm.engine.protocol import Option, View
from pbm.mail.links import mailto
from pbm.render.buttons import button_rows
from pbm.render.mail_blocks import lay_out
from pbm.store.mail_metadata import MailMetadata
from pbm.worker.runtime.renderer import Renderer
from pbm.worker.runtime.subjects import of_link

HTML_TEMPLATE = "mail/twin.html"


@dataclass(frozen=True)
class Envelope:
    """What a link's mail needs in order to count as a reply."""

    club_address: str
    subject: str
    message_id: str
    mail_id: int


def make_html(
    renderer: Renderer, context: View, metadata: MailMetadata, text: str, envelope: Envelope, picture: str
) -> str:
    """`picture` is the Content-ID of the map, if the mail has one."""
    wording = renderer.wording_for(context)

    def link(option: Option) -> str:
        lines = [wording.spell(one) for one in option]
        return mailto(envelope.club_address, of_link(envelope.subject, envelope.mail_id), lines, envelope.message_id)

    offered = [*metadata.options, *_answers(metadata)]
    quotations = {wording.show(to_jsonable_python(option)): option for option in offered}
    links = {quotation: link(option) for quotation, option in quotations.items() if quotation in text}
    duties = renderer.page("mail/duties.txt", context).splitlines()
    layout = lay_out(text, duties, links)
    # A question about held orders has one answer, which other buttons would bury.
    rows = [] if metadata.held else button_rows(metadata.options, wording, link)
    return renderer.page(
        HTML_TEMPLATE, {"subject": envelope.subject, "layout": layout, "rows": rows, "picture": picture}
    )


def _answers(metadata: MailMetadata) -> Iterator[Option]:
    """The answers to the mail's own questions. Any other order in its text may be a mere example."""
    yield from metadata.choices
    if metadata.held:
        yield (order("CONFIRM", metadata.held),)
    for options in metadata.decisions.values():
        yield from options
