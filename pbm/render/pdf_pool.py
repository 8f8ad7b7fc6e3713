"""Makes PDFs in other processes, one to a core.

A process that dies breaks its whole ProcessPoolExecutor. So each has an executor of its own, which a thread feeds.
"""

import logging
import os
import sys
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from importlib import import_module
from multiprocessing import get_context, parent_process, set_forkserver_preload
from pathlib import Path
from typing import NamedTuple

log = logging.getLogger(__name__)

# Each takes about 130 MB.
_MOST_PROCESSES = 2
# A fork of the tick would carry the database and the club's lock along. One of a fork server finds WeasyPrint loaded,
# but Windows has no such server, and the libraries of macOS do not survive a fork.
_START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
_PRELOAD = "pbm.render.pdf_preload"


class Printed(NamedTuple):
    """`picture` is of the first page, if one was asked for and could be made."""

    pdf: bytes
    picture: bytes | None


class NoProcess(Exception):
    """None could be started. The caller can still make the PDF itself."""


def processes_to_use() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_PROCESSES)


class PdfPool:
    def __init__(self, processes: int) -> None:
        self._threads = ThreadPoolExecutor(processes)
        self._executors: dict[int, ProcessPoolExecutor] = {}
        # The processes share the maps' overlays here. It also takes what one that dies would leave behind.
        self._folder = tempfile.TemporaryDirectory(prefix="pbm-", ignore_cleanup_errors=True)
        self._starting = threading.Lock()
        self._is_closed = False
        if _START_METHOD == "forkserver":
            set_forkserver_preload([__name__, _PRELOAD])
        # They start while the caller works on: one at a time, which leaves it a core.
        for _ in range(processes):
            self._threads.submit(self._executor)

    def submit(self, html: str, folders: Sequence[Path], with_picture: bool) -> Future[Printed]:
        return self._threads.submit(self._print, html, folders, with_picture)

    def close(self) -> None:
        self._is_closed = True
        self._threads.shutdown(cancel_futures=True)
        for executor in self._executors.values():
            executor.shutdown()
        self._folder.cleanup()

    def _print(self, html: str, folders: Sequence[Path], with_picture: bool) -> Printed:
        def attempt() -> Printed:
            try:
                return self._executor().submit(_print, html, folders, with_picture).result()
            except BrokenProcessPool:
                self._drop_executor()
                raise

        try:
            return attempt()
        except BrokenProcessPool:
            log.info("a process died, and its PDF is made again")
            return attempt()

    def _executor(self) -> ProcessPoolExecutor:
        """This thread's."""
        thread = threading.get_ident()
        if thread in self._executors:
            return self._executors[thread]
        with self._starting:
            if self._is_closed:
                raise NoProcess
            try:
                self._executors[thread] = executor = ProcessPoolExecutor(1, get_context(_START_METHOD))
                executor.submit(_get_ready, self._folder.name).result()
            except Exception as error:
                log.info("no process could be started for a PDF: %s", type(error).__name__)
                self._drop_executor()
                raise NoProcess from error
        return executor

    def _drop_executor(self) -> None:
        if executor := self._executors.pop(threading.get_ident(), None):
            executor.shutdown()


def _get_ready(folder: str) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    tempfile.tempdir = folder
    import_module(_PRELOAD)
    from pbm.render import pdf

    pdf.share_overlays(Path(folder))


def _end_with_parent() -> None:
    """A pool's process would wait for ever for a parent that was killed."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _print(html: str, folders: Sequence[Path], with_picture: bool) -> Printed:
    from pbm.render import pdf, pictures

    made, picture = pdf.make_pdf(html, folders), None
    # The caller tries again, and reports it.
    with suppress(Exception):
        picture = pictures.first_page(made) if with_picture else None
    return Printed(made, picture)
