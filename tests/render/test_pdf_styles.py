"""Style sheets are parsed once for many pages, and a page must look as if they were not."""

import pypdfium2
import pytest

from pbm import shipped
from pbm.render.pdf import make_pdf

RED, BLUE = (255, 0, 0), (0, 0, 255)
PAGE = "<style>@page { size: 20px; margin: 0 } body { margin: 0 } div { height: 20px }</style>"
SQUARE = '<svg width="20" height="20"><style>rect { fill: blue }</style><rect width="20" height="20"/></svg>'


@pytest.mark.parametrize(
    ("body", "colour"),
    [
        ("<style>div { background: red }</style><div></div><style>div { background: blue }</style>", BLUE),
        ('<style>div { background: red }</style><div style="background: blue"></div>', BLUE),
        ('<style>div { background: red !important }</style><div style="background: blue !important"></div>', BLUE),
        ('<style media="print">div { background: blue }</style><style>div { background: red }</style><div></div>', RED),
        ("<style>div { background: red }</style><!-- <style>div { background: blue }</style> --><div></div>", RED),
        (f"<div>{SQUARE}</div>", BLUE),
    ],
)
def test_the_cascade_is_that_of_the_page(body, colour):
    page = pypdfium2.PdfDocument(make_pdf(PAGE + body, [shipped.TEMPLATES]))[0]
    assert page.render().to_pil().convert("RGB").getpixel((7, 7)) == colour
