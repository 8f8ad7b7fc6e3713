"""A mail's one-tap links, and what a phone sends when one is tapped."""

import re
from html import unescape
from urllib.parse import parse_qs, urlsplit

from tests.support.harness import CLUB

LINK = re.compile(r'<a href="([^"]*)"[^>]*>(.*?)</a>')


def links(mail):
    """By the lines that each one writes."""
    found = {}
    for href, _ in LINK.findall(mail.html):
        address = urlsplit(unescape(href))
        fields = {name: values[0] for name, values in parse_qs(address.query).items()}
        assert (address.scheme, address.path) == ("mailto", CLUB)
        found["; ".join(fields["body"].strip().splitlines())] = fields
    return found


def tapped(club, mail, fields):
    """As a phone writes it: a fresh mail with no references, and a signature after the link's text."""
    return club.letter("", fields["body"] + "Sent from my iPhone", sender=mail.to, subject=fields["subject"])


def tap(club, mail, lines):
    """Returns the answer."""
    before = len(club.sent(mail.to))
    club.wait(minutes=1)
    club.receive(tapped(club, mail, links(mail)[lines]))
    assert club.tick() == []
    return club.sent(mail.to)[before]
