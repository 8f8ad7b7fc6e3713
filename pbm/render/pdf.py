"""HTML to PDF. WeasyPrint is slow to import, so only a tick that has a PDF to make imports this module."""

import atexit
import gc
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from weasyprint import CSS, HTML
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import FatalURLFetchingError, URLFetcher

from pbm.render.map_overlays import Anchors, add_overlays, extract_maps, finish_overlay, wrap_pages

_BASE = "file:///pbm-templates/"
# In points, to try in turn. Below the last, a further page serves the reader better.
_SMALLER_FONT_SIZES = (9.2, 8.4, 7.6)
# A style within a drawing or a comment is not the page's.
_STYLE = re.compile(r"(?P<kept><svg.*?</svg>|<!--.*?-->)|<style>(?P<css>.*?)</style>", re.DOTALL)
# A style sheet that is given apart from its page counts as the reader's, and not the author's. These could tell.
_NEEDS_OWN_STYLE = re.compile(r"<style|<link|!\s*important|@import|@layer|@counter-style|@color-profile", re.IGNORECASE)

_shared_overlays: Path | None = None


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


def share_overlays(folder: Path) -> None:
    """With the other processes that are given this folder, so that only one draws a map's background."""
    global _shared_overlays
    _shared_overlays = folder


@lru_cache(maxsize=24)
def _overlay_pdf(html: str, folders: tuple[Path, ...]) -> bytes:
    kept = _shared_overlays and _shared_overlays / sha256(repr((html, folders)).encode()).hexdigest()
    if kept and kept.exists():
        return kept.read_bytes()
    pdf = _write_pdf(html, folders, partial(finish_overlay, html))[0]
    if kept:
        with suppress(OSError):
            (draft := kept.with_suffix(f".{os.getpid()}")).write_bytes(pdf)
            draft.replace(kept)
    return pdf


def _write_pdf(html: str, folders: Sequence[Path], finisher: Callable[[Any, Any], None]) -> tuple[bytes, list[Anchors]]:
    try:
        document = _lay_out(html, folders)
        return document.write_pdf(finisher=finisher), [page.anchors for page in document.pages]
    except FatalURLFetchingError as error:
        # It derives from BaseException, and would pass every handler that keeps one fault from stopping the rest.
        raise ValueError(str(error)) from error


def _lay_out(html: str, folders: Sequence[Path]) -> Any:
    """A page's `most-pages` is kept by making its font smaller, if that is enough."""
    styles = tuple(found["css"] for found in _STYLE.finditer(html) if found["css"])
    rest = _STYLE.sub(r"\g<kept>", html)
    if styles and not any(map(_NEEDS_OWN_STYLE.search, (*styles, rest))):
        html, (fonts, sheets) = rest, _parsed_styles(styles, tuple(folders))
    else:
        fonts, sheets = FontConfiguration(), []
    source = HTML(string=html, base_url=_BASE, url_fetcher=_TemplateFiles(folders))
    document = source.render(fonts, stylesheets=sheets)
    most = int(document.metadata.custom.get("most-pages", len(document.pages)))
    if len(document.pages) > most:
        for size in _SMALLER_FONT_SIZES:
            small_font = CSS(string=f"html {{ font-size: {size}pt !important }}")
            smaller = source.render(fonts, stylesheets=[*sheets, small_font])
            if len(smaller.pages) <= most:
                return smaller
    return document


@lru_cache(maxsize=8)
def _parsed_styles(styles: tuple[str, ...], folders: tuple[Path, ...]) -> tuple[Any, list[Any]]:
    """A page's style sheets and their fonts, loaded once for all the pages that have the same."""
    fonts, files = FontConfiguration(), _TemplateFiles(folders)
    return fonts, [CSS(string=text, base_url=_BASE, url_fetcher=files, font_config=fonts) for text in styles]


@atexit.register
def _remove_font_folders() -> None:
    """WeasyPrint removes these temporary folders when the fonts are collected, and `pbm` ends without a collection."""
    _parsed_styles.cache_clear()
    gc.collect()
