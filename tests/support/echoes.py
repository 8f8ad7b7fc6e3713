"""Sends pbm's own mails back to it, rewrapped and with no quote marks."""

import textwrap

from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.runtime.open_club import open_readonly


def orders_in_echoes(club, mails, widths):
    found = []
    with open_readonly(club.home) as worker:
        for mail in mails:
            by_line = ["\n".join(textwrap.fill(line, width) for line in mail.text.splitlines()) for width in widths]
            for text in [mail.text, textwrap.fill(mail.text, widths[0]), *by_line]:
                (writing,) = InboundMail(worker, club.letter(mail.to, text, to=mail, sender=mail.to)).extractions
                if writing.parsed_orders.has_orders:
                    found.append((mail.subject, writing.parsed_orders))
    return found
