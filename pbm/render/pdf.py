"""HTML to PDF. WeasyPrint is slow to import, so only a tick that has a PDF to make imports this module."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from weasyprint import CSS, HTML
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import FatalURLFetchingError, URLFetcher

from pbm.render.map_overlays import Anchors, add_overlays, extract_maps, rename_font_subsets, wrap_pages

_BASE = "file:///pbm-templates/"
# In points, to try in turn. Below the last, a further page serves the reader better.
_SMALLER_FONT_SIZES = (9.2, 8.4, 7.6)


class _TemplateFiles(URLFetcher):  # type: ignore[misc]
    """Serves the template folders' own files, such as fonts, and nothing else on the disk or the network."""

    def __init__(self, folders: Sequence[Path]) -> None:
        super().__init__(allowed_protocols={"data", "file"}, fail_on_errors=True)
        self._folders = [folder.resolve() for folder in folders]

    def fetch(self, url: str, headers: Any = None) -> Any:
        if url.startswith("data:"):
            return super().fetch(url, headers)
        for folder in self._folders if url.startswith(_BASE) else ():
            path = (folder / unquote(url.removeprefix(_BASE))).resolve()
            if path.is_relative_to(folder) and path.is_file():
                return super().fetch(path.as_uri(), headers)
        raise ValueError(f"not a file of the templates: {url}")


def make_pdf(html: str, folders: Sequence[Path]) -> bytes:
    html, maps = extract_maps(html)
    pdf, pages = _write_pdf(html, folders, partial(wrap_pages, maps))
    return add_overlays(pdf, pages, maps, lambda overlay: _overlay_pdf(overlay, tuple(folders))) if maps else pdf


@lru_cache(maxsize=24)
def _overlay_pdf(html: str, folders: tuple[Path, ...]) -> bytes:
    return _write_pdf(html, folders, partial(rename_font_subsets, html))[0]


def _write_pdf(html: str, folders: Sequence[Path], finisher: Callable[[Any, Any], None]) -> tuple[bytes, list[Anchors]]:
    try:
        document = _lay_out(HTML(string=html, base_url=_BASE, url_fetcher=_TemplateFiles(folders)))
        return document.write_pdf(finisher=finisher), [page.anchors for page in document.pages]
    except FatalURLFetchingError as error:
        # It derives from BaseException, and would pass every handler that keeps one fault from stopping the rest.
        raise ValueError(str(error)) from error


def _lay_out(source: Any) -> Any:
    """A page's `most-pages` is kept by making its font smaller, if that is enough."""
    fonts = FontConfiguration()
    document = source.render(fonts)
    most = int(document.metadata.custom.get("most-pages", len(document.pages)))
    if len(document.pages) > most:
        for size in _SMALLER_FONT_SIZES:
            smaller = source.render(fonts, stylesheets=[CSS(string=f"html {{ font-size: {size}pt !important }}")])
            if len(smaller.pages) <= most:
                return smaller
    return document
