"""Large drawings, made into PDF on their own and laid into the page.

Every player's map is the same but for a few marks. So an `<svg class="inlaid">` is cut into sheets at each `SEAM`, and
a sheet is drawn only once, however many documents show it.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from io import BytesIO
from typing import Any, NamedTuple

import pydyf
import pypdfium2

from pbm.render.maps.graphics.svg import SEAM

_INLAID = re.compile(r'<svg class="inlaid" viewBox="0 0 ([\d.]+) ([\d.]+)"([^>]*)>(.*?)</svg>', re.DOTALL)
_POINTS_PER_PIXEL = 0.75
_SHEET = """<style>
@font-face {{ font-family: Cardo; src: url(fonts/Cardo-Regular.ttf) }}
@font-face {{ font-family: Cardo; font-weight: bold; src: url(fonts/Cardo-Bold.ttf) }}
@page {{ size: {width}pt {height}pt; margin: 0 }}
svg {{ position: absolute; top: 0; left: 0; width: {width}pt; height: {height}pt }}
</style><svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">{content}</svg>"""

# A page's elements by id: left, top, right and bottom in CSS pixels.
Anchors = Mapping[str, tuple[float, float, float, float]]


class Inlay(NamedTuple):
    """Each of its `sheets` is a page of HTML, with a point for each unit of the drawing."""

    width: float
    height: float
    sheets: list[str]


def cut_out(html: str) -> tuple[str, dict[str, Inlay]]:
    """The page with its drawings left blank, and the drawings by the id of their blanks."""
    inlays: dict[str, Inlay] = {}

    def blank(found: re.Match[str]) -> str:
        width, height, attributes, content = found.groups()
        key = f"inlay-{len(inlays)}"
        sheets = [_SHEET.format(width=width, height=height, content=part) for part in content.split(SEAM)]
        inlays[key] = Inlay(float(width), float(height), sheets)
        return f'<svg id="{key}" viewBox="0 0 {width} {height}"{attributes}></svg>'

    return _INLAID.sub(blank, html), inlays


def wrap_pages(inlays: Mapping[str, Inlay], document: Any, pdf: Any) -> None:
    """A WeasyPrint finisher that turns each page with a blank into one form.

    When PDFium adds to a page, it drops resources that the page still uses. It leaves those of a form alone.
    """
    by_reference = {each.reference: each for each in pdf.objects}
    for laid_out, reference in zip(document.pages, pdf.page_references, strict=True):
        if inlays.keys() & laid_out.anchors.keys():
            page = by_reference[reference]
            form = by_reference[page["Contents"]]
            form.extra.update(Type="/XObject", Subtype="/Form", BBox=page["MediaBox"], Resources=page["Resources"])
            pdf.add_object(contents := pydyf.Stream([b"/Text Do"]))
            page["Contents"] = contents.reference
            page["Resources"] = pydyf.Dictionary({"XObject": pydyf.Dictionary({"Text": form.reference})})


def tag_fonts(sheet: str, document: Any, pdf: Any) -> None:
    """A WeasyPrint finisher. Two subsets of a font need two names, or a printer may take one for the other."""
    tag = bytes(ord("A") + byte % 26 for byte in sha256(sheet.encode()).digest()[:6])
    for each in (each for each in pdf.objects if isinstance(each, pydyf.Dictionary)):
        for key in each.keys() & {"BaseFont", "FontName"}:
            each[key] = re.sub(rb"^/[A-Z]{6}\+", b"/" + tag + b"+", each[key])


def lay_in(pdf: bytes, pages: Sequence[Anchors], inlays: Mapping[str, Inlay], draw: Callable[[str], bytes]) -> bytes:
    """Each drawing goes in the middle of its blank, as large as fits."""
    with pypdfium2.PdfDocument(pdf) as document:
        forms = {}
        for sheet in dict.fromkeys(sheet for inlay in inlays.values() for sheet in inlay.sheets):
            with pypdfium2.PdfDocument(draw(sheet)) as source:
                forms[sheet] = source.page_as_xobject(0, document)
        for number, anchors in enumerate(pages):
            for key in (key for key in inlays if key in anchors):
                page, (width, height, sheets) = document[number], inlays[key]
                left, top, right, bottom = (edge * _POINTS_PER_PIXEL for edge in anchors[key])
                scale = min((right - left) / width, (bottom - top) / height)
                corner = (left + right - scale * width) / 2, page.get_height() - (top + bottom + scale * height) / 2
                for sheet in sheets:
                    placed = forms[sheet].as_pageobject()
                    placed.transform(pypdfium2.PdfMatrix().scale(scale, scale).translate(*corner))
                    page.insert_obj(placed)
                page.gen_content()
        whole = BytesIO()
        document.save(whole)
    return whole.getvalue()
