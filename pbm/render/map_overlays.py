"""Maps are made into PDF apart from their page, and laid over it.

The players' maps differ in only a few signs. So a map is split into overlays, and WeasyPrint draws each overlay
once for all documents. That saves a third of the time that closing a turn takes.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from io import BytesIO
from typing import Any, NamedTuple

import pydyf
import pypdfium2

from pbm.render.overlay_break import OVERLAY_BREAK

_MAP = re.compile(r'<svg class="map-overlays" viewBox="0 0 ([\d.]+) ([\d.]+)"([^>]*)>(.*?)</svg>', re.DOTALL)
_POINTS_PER_PIXEL = 0.75
_OVERLAY_PAGE = """<style>
@font-face {{ font-family: Cardo; src: url(fonts/Cardo-Regular.ttf) }}
@font-face {{ font-family: Cardo; font-weight: bold; src: url(fonts/Cardo-Bold.ttf) }}
@page {{ size: {width}pt {height}pt; margin: 0 }}
svg {{ position: absolute; top: 0; left: 0; width: {width}pt; height: {height}pt }}
</style><svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">{content}</svg>"""

# A page's elements by id: left, top, right and bottom in CSS pixels.
# WeasyPrint's reference for `Page.anchors` mentions only the first two.
Anchors = Mapping[str, tuple[float, float, float, float]]


class MapOverlays(NamedTuple):
    """Each of its `overlays` is a page of HTML, with a point for each unit of the drawing."""

    width: float
    height: float
    overlays: list[str]


def extract_maps(html: str) -> tuple[str, dict[str, MapOverlays]]:
    """The page with an empty placeholder for each map, and the maps by their placeholders' ids."""
    maps: dict[str, MapOverlays] = {}

    def placeholder(found: re.Match[str]) -> str:
        width, height, attributes, content = found.groups()
        key = f"map-placeholder-{len(maps)}"
        overlays = [
            _OVERLAY_PAGE.format(width=width, height=height, content=part) for part in content.split(OVERLAY_BREAK)
        ]
        maps[key] = MapOverlays(float(width), float(height), overlays)
        return f'<svg id="{key}" viewBox="0 0 {width} {height}"{attributes}></svg>'

    return _MAP.sub(placeholder, html), maps


def wrap_pages(maps: Mapping[str, MapOverlays], document: Any, pdf: Any) -> None:
    """A WeasyPrint finisher that turns each page with a placeholder into one form XObject.

    When PDFium adds to a page, it drops resources that the page still uses. It leaves those of a form alone.
    """
    for laid_out, reference in zip(document.pages, pdf.page_references, strict=True):
        if maps.keys() & laid_out.anchors.keys():
            _wrap(pdf, reference)


def finish_overlay(overlay: str, document: Any, pdf: Any) -> None:
    """A WeasyPrint finisher. PDFium copies a form as it is, where it would compress a page anew for each document."""
    _wrap(pdf, next(iter(pdf.page_references)))
    _rename_font_subsets(overlay, pdf)


def _wrap(pdf: Any, page_reference: bytes) -> None:
    by_reference = {each.reference: each for each in pdf.objects}
    page = by_reference[page_reference]
    form = by_reference[page["Contents"]]
    form.extra.update(Type="/XObject", Subtype="/Form", BBox=page["MediaBox"], Resources=page["Resources"])
    pdf.add_object(contents := pydyf.Stream([b"/Text Do"]))
    page["Contents"] = contents.reference
    page["Resources"] = pydyf.Dictionary({"XObject": pydyf.Dictionary({"Text": form.reference})})


def _rename_font_subsets(overlay: str, pdf: Any) -> None:
    """Two subsets of a font need two names, or a printer may take one for the other."""
    tag = bytes(ord("A") + byte % 26 for byte in sha256(overlay.encode()).digest()[:6])
    for each in (each for each in pdf.objects if isinstance(each, pydyf.Dictionary)):
        for key in each.keys() & {"BaseFont", "FontName"}:
            each[key] = re.sub(rb"^/[A-Z]{6}\+", b"/" + tag + b"+", each[key])


def add_overlays(
    pdf: bytes, pages: Sequence[Anchors], maps: Mapping[str, MapOverlays], draw: Callable[[str], bytes]
) -> bytes:
    """Each map goes in the middle of its placeholder, as large as fits."""
    with pypdfium2.PdfDocument(pdf) as document:
        forms = {}
        for overlay in dict.fromkeys(overlay for one in maps.values() for overlay in one.overlays):
            with pypdfium2.PdfDocument(draw(overlay)) as source:
                forms[overlay] = source.page_as_xobject(0, document)
        for number, anchors in enumerate(pages):
            for key in (key for key in maps if key in anchors):
                page, (width, height, overlays) = document[number], maps[key]
                left, top, right, bottom = (edge * _POINTS_PER_PIXEL for edge in anchors[key])
                scale = min((right - left) / width, (bottom - top) / height)
                corner = (left + right - scale * width) / 2, page.get_height() - (top + bottom + scale * height) / 2
                for overlay in overlays:
                    placed = forms[overlay].as_pageobject()
                    placed.transform(pypdfium2.PdfMatrix().scale(scale, scale).translate(*corner))
                    page.insert_obj(placed)
                page.gen_content()
        whole = BytesIO()
        document.save(whole)
    return whole.getvalue()
