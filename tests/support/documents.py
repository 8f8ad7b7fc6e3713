"""What a reader sees in a PDF or in HTML."""

import html
import re

import pypdfium2


def on_one_line(text):
    return " ".join(text.split())


def visible(page):
    return html.unescape(re.sub(r"<style>.*?</style>|<[^<>]*>", " ", page, flags=re.DOTALL))


def page_text(page):
    return on_one_line(page.get_textpage().get_text_range())


def lines_of(document):
    """Where a test skips the layout, a PDF's HTML stands in for it."""
    if not document.startswith(b"%PDF"):
        return visible(document.decode())
    text = "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(document))
    # A word may break over two lines, and PDFium has signs of its own for a hyphen there.
    return re.sub(r"(?<=-)\r?\n", "", re.sub("[\x02\ufffe]", "-", text))


def text_of(document):
    return on_one_line(lines_of(document))
