"""Turns a tick's pages into PDFs: a few in this process, and many in a pool.

Most ticks have no PDF, so both ways are imported only when they are taken.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from concurrent.futures import Future

    from pbm.render.pdf_pool import PdfPool, Printed

# Fewer are done before a pool would have started.
_LEAST_FOR_POOL = 4


class Page(NamedTuple):
    html: str
    folders: Sequence[Path]
    with_picture: bool


class Printer:
    """Documents go by their ids."""

    def __init__(self, with_pool: bool = False) -> None:
        self._with_pool = with_pool
        self._pool: PdfPool | None = None
        self._begun: dict[int, Future[Printed]] = {}
        self._pictures: dict[int, bytes | None] = {}

    def start_pool(self) -> None:
        """If one is allowed, and there is a second core."""
        if self._with_pool and not self._pool:
            from pbm.render.pdf_pool import PdfPool, processes_to_use

            # It needs a temporary folder.
            with suppress(OSError):
                self._pool = PdfPool(processes_to_use()) if processes_to_use() > 1 else None

    def takes_ahead(self, pdfs: int) -> bool:
        """Whether there is a pool to `begin` them in. Enough of them start it."""
        if pdfs >= _LEAST_FOR_POOL:
            self.start_pool()
        return self._pool is not None

    def begin(self, document: int, page: Page) -> None:
        if self._pool:
            self._begun[document] = self._pool.submit(*page)

    def has_begun(self, document: int) -> bool:
        return document in self._begun

    def pdf(self, document: int, page: Callable[[], Page]) -> bytes:
        """The one that was begun, if any. Asked for again, it is made anew."""
        if self._pool:
            from pbm.render.pdf_pool import NoProcess

            with suppress(NoProcess):
                begun = self._begun.pop(document, None) or self._pool.submit(*page())
                made, self._pictures[document] = begun.result()
                return made
        from pbm.render.pdf import make_pdf

        html, folders, _ = page()
        return make_pdf(html, folders)

    def picture(self, document: int, pdf: bytes) -> bytes:
        if picture := self._pictures.get(document):
            return picture
        from pbm.render.pictures import first_page

        return first_page(pdf)

    def close(self) -> None:
        if self._pool:
            self._pool.close()
            self._pool = None
