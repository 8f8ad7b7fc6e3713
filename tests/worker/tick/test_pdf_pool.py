"""PDFs made by real processes, and mail that does not wait for them."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from datetime import timedelta
from functools import partial
from hashlib import sha256

import pytest

from pbm import shipped
from pbm.render import pdf_pool
from pbm.worker.tick.run import tick
from tests.support.documents import text_of
from tests.support.harness import GM, MOVE, address_of, sent_to

PLAYERS = ("Ada", "Ben", "Cat")
BENS_SHEET = "<h1>Ben</h1>"
REAL_PRINT = pdf_pool._print


def print_as_html(folder, html, folders, with_picture):
    """Runs in the pool. It notes each page, and dies on Ben's sheet as often as it is told to."""
    if BENS_SHEET in html and (deaths := list(folder.glob("death-*"))):
        deaths[0].unlink()
        os._exit(9)
    with (folder / f"pages-{os.getpid()}").open("a") as pages:
        print(sha256(html.encode()).hexdigest(), file=pages)
    return pdf_pool.Printed(html.encode(), b"from the pool")


@pytest.fixture
def notes(club, tmp_path, monkeypatch):
    """The folder of `print_as_html`, with a turn's results queued."""
    club.start().do("RESOLVE")
    monkeypatch.setattr("pbm.worker.compose.printing._LEAST_FOR_POOL", 4)
    monkeypatch.setattr(pdf_pool, "processes_to_use", lambda: 2)
    monkeypatch.setattr(pdf_pool, "_print", partial(print_as_html, tmp_path))
    return tmp_path


def pooled_tick(club):
    faults = tick(club.home, club.now, with_pool=True)
    assert multiprocessing.active_children() == []
    return [fault.kind for fault in faults]


def test_a_process_that_dies_costs_one_pdf_a_retry_and_nothing_else(club, notes):
    (notes / "death-1").touch()
    assert pooled_tick(club) == []
    pages = [page for path in notes.glob("pages-*") for page in path.read_text().split()]
    pdfs = {made for who in (*PLAYERS, GM) for name, made in club.latest(who).files.items() if name.endswith(".pdf")}
    assert not (notes / "death-1").exists()
    assert len(pages) == len(set(pages)) == len(pdfs)
    assert all({f"roster-{who}.pdf", f"map-{who}.pdf"} <= club.latest(who).files.keys() for who in PLAYERS)
    assert b"from the pool" in [part.get_payload(decode=True) for part in club.latest("Ben").message.walk()]


@pytest.mark.slow
def test_a_pdf_that_kills_every_process_is_left_out_alone(club, notes):
    for number in range(9):
        (notes / f"death-{number}").touch()
    assert pooled_tick(club) == ["trouble_document"]
    assert "attachments could not be made" in club.latest("Ben").text
    assert "map-Ben.pdf" in club.latest("Ben").files and "roster-Cat.pdf" in club.latest("Cat").files


def test_where_no_process_starts_the_tick_makes_the_pdfs_itself(club, notes, monkeypatch):
    def refuse(*arguments):
        raise NotImplementedError("This platform lacks a functioning sem_open implementation")

    monkeypatch.setattr(pdf_pool, "ProcessPoolExecutor", refuse)
    assert pooled_tick(club) == []
    assert BENS_SHEET.encode() in club.latest("Ben").files["roster-Ben.pdf"]


def test_no_pool_starts_for_a_quiet_tick_a_receipt_or_one_sheet(club, notes, monkeypatch):
    club.tick()
    monkeypatch.setattr(pdf_pool, "PdfPool", pytest.fail)
    for text in ("", MOVE, "ROSTER"):
        if text:
            club.post("Ada", text)
        assert pooled_tick(club) == []
    assert "roster-Ada.pdf" in club.latest("Ada").files


@pytest.mark.slow
@pytest.mark.parametrize("start_method", dict.fromkeys([pdf_pool._START_METHOD, "spawn"]))
def test_the_pool_makes_real_pdfs_and_pictures(club, notes, monkeypatch, start_method):
    monkeypatch.setattr(pdf_pool, "_START_METHOD", start_method)
    monkeypatch.setattr(pdf_pool, "_print", REAL_PRINT)
    assert pooled_tick(club) == []
    for who in PLAYERS:
        sheet, parts = club.latest(who).files[f"roster-{who}.pdf"], club.latest(who).message.walk()
        assert sheet.startswith(b"%PDF") and who in text_of(sheet)
        assert [part.get_content()[:2] for part in parts if part.get_content_maintype() == "image"] == [b"\xff\xd8"]


def test_a_receipt_leaves_before_any_pdf_is_made_and_passes_no_mail_to_its_reader(club, monkeypatch):
    before, sent_by_then = len(club.start().all_sent()), []

    def make_pdf(html, folders):
        sent_by_then.append([mail.to for mail in club.all_sent()[before:]])
        return b"%PDF"

    monkeypatch.setattr("pbm.render.pdf.make_pdf", make_pdf)
    for who, text in (("Ada", "ROSTER"), ("Ada", "STAY"), ("Ben", MOVE)):
        club.post(who, text)
    assert club.tick() == []
    assert sent_by_then == [[address_of("Ben")]]
    assert "roster-Ada.pdf" in sent_to("Ada", club.all_sent()[before:])[0].files


def noting_pdfs(club, monkeypatch):
    """For each PDF, as it is made: its HTML, and whom this tick has written to by then."""
    before, made = len(club.all_sent()), []

    def make_pdf(html, folders):
        made.append((html, [mail.to for mail in club.all_sent()[before:]]))
        return b"%PDF"

    monkeypatch.setattr("pbm.render.pdf.make_pdf", make_pdf)
    return made


def test_results_that_carry_a_receipt_leave_before_anybody_elses_pdfs_are_made(club, monkeypatch):
    club.start().do("RESOLVE")
    made = noting_pdfs(club, monkeypatch)
    club.post("Cat", "STATUS")
    before = len(club.all_sent())
    assert club.tick() == []
    first, *others = club.all_sent()[before:]
    assert first.to == address_of("Cat") and first.message["In-Reply-To"] and "roster-Cat.pdf" in first.files
    assert sorted(mail.to for mail in others) == sorted(map(address_of, ("Ada", "Ben", GM)))
    assert sum(not sent for _, sent in made) == sum(name.endswith(".pdf") for name in first.files) < len(made)


def test_the_pool_begins_with_the_pdfs_of_a_receipt_and_is_given_the_rest_as_mail_leaves(club, notes, monkeypatch):
    before, begun, submit = len(club.all_sent()), [], pdf_pool.PdfPool.submit

    def noting(pool, html, *rest):
        begun.append((html.encode(), len(club.all_sent()) - before))
        return submit(pool, html, *rest)

    monkeypatch.setattr(pdf_pool.PdfPool, "submit", noting)
    monkeypatch.setattr("pbm.worker.tick.sending_order._PDFS_AHEAD", 2)
    club.post("Cat", "STATUS")
    assert pooled_tick(club) == []
    first = club.all_sent()[before]
    own = [made for name, made in first.files.items() if name.endswith(".pdf")]
    assert first.to == address_of("Cat") and [html for html, _ in begun[: len(own)]] == own
    assert sum(not sent for _, sent in begun) == len(own) + 2 < len(begun)


def test_a_message_passes_its_readers_results(club, monkeypatch):
    club.start().do("RESOLVE")
    made = noting_pdfs(club, monkeypatch)
    club.post("Ada", "TELL Ben: well played")
    assert club.tick() == []
    assert made[0][1] == [address_of("Ben")]


def test_copies_that_were_missed_are_made_after_the_receipts(club, monkeypatch):
    outputs = club.start().home / "outputs"
    shutil.rmtree(outputs)
    outputs.touch()
    club.post("Ada", "ROSTER")
    assert [fault.kind for fault in club.tick()] == ["trouble_outputs"]
    outputs.unlink()
    made = noting_pdfs(club, monkeypatch)
    club.post("Ben", MOVE)
    assert club.tick() == []
    assert list(outputs.rglob("roster-Ada.pdf")) and all(address_of("Ben") in sent for _, sent in made)


@pytest.mark.parametrize("writers, days, starts", [(PLAYERS[:2], 0, False), (PLAYERS, 0, True), ((), 30, True)])
def test_the_pool_starts_before_the_orders_are_read_if_a_phase_may_close(club, monkeypatch, writers, days, starts):
    steps = []
    club.start()
    monkeypatch.setattr("pbm.worker.compose.printing.Printer.start_pool", lambda printer: steps.append("pool"))
    monkeypatch.setattr("pbm.worker.tick.advance.advance", lambda club: steps.append("orders"))
    for who in writers:
        club.post(who, MOVE)
    tick(club.home, club.now + timedelta(days=days), with_pool=True)
    assert steps == ["pool"] * starts + ["orders"]


def test_a_pool_that_got_nothing_to_do_leaves_no_process():
    pdf_pool.PdfPool(2).close()
    assert multiprocessing.active_children() == []


def test_no_process_outlives_a_tick_that_is_killed(tmp_path):
    script = f"""
import multiprocessing, os, pathlib
from pbm.render.pdf_pool import PdfPool
PdfPool(1).submit("<p>x</p>", [pathlib.Path({str(shipped.TEMPLATES)!r})], False).result()
print(multiprocessing.active_children()[0].pid, flush=True)
os.kill(os.getpid(), 9)"""
    # Its output ends only when every process that shares it has ended.
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, env={**os.environ, "TMPDIR": str(tmp_path)}, timeout=300
    )
    assert (done.returncode, done.stdout.strip().isdigit()) == (-9, True)
