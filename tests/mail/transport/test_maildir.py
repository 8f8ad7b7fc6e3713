import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from pbm.mail.transport.base import ServerDown
from pbm.mail.transport.maildir import MaildirInbox, MaildirSender

START = datetime(2027, 3, 1, 9, tzinfo=UTC)


def drop(path: Path, content: bytes, arrived: datetime = START) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    os.utime(path, (arrived.timestamp(), arrived.timestamp()))
    return path


def collect(path: Path, bookmarks: dict[str, str]) -> list[bytes]:
    arrivals = list(MaildirInbox(path).fetch(bookmarks, START))
    bookmarks.update(arrival.bookmark for arrival in arrivals)
    return sorted(arrival.raw for arrival in arrivals)


def test_a_missing_maildir_is_created(tmp_path: Path) -> None:
    assert collect(tmp_path / "mail" / "inbox", {}) == []
    assert (tmp_path / "mail" / "inbox" / "new").is_dir()


def test_incoming_mail_is_read_wherever_it_lies_and_left_there(tmp_path: Path) -> None:
    wanted = ["new/1", "cur/2:2,S", "1", ".Junk/new/1", ".Archive.2027/cur/3:2,"]
    unwanted = ["tmp/4", ".Sent/cur/5", ".Wys&AUI-ane/cur/6", "cur/7:2,DS", "dovecot-uidlist", ".DS_Store"]
    files = [drop(tmp_path / name, name.encode()) for name in wanted + unwanted]
    drop(tmp_path / "new" / "early", b"early", START - timedelta(seconds=1))
    assert collect(tmp_path, {}) == sorted(name.encode() for name in wanted)
    assert all(file.exists() for file in files)


def test_opening_a_mail_does_not_make_it_new_but_a_backdated_one_is(tmp_path: Path) -> None:
    bookmarks: dict[str, str] = {}
    first = drop(tmp_path / "new" / "b", b"first", START + timedelta(days=1))
    assert collect(tmp_path, bookmarks) == [b"first"]
    first.rename(tmp_path / "cur" / "b:2,RS")
    drop(tmp_path / "new" / "a", b"second")
    assert collect(tmp_path, bookmarks) == [b"second"]


def test_a_mail_opened_during_the_pass_is_not_missed(tmp_path: Path) -> None:
    drop(tmp_path / "new" / "a", b"first")
    second = drop(tmp_path / "new" / "b", b"second")
    arrivals = MaildirInbox(tmp_path).fetch({}, START)
    assert next(arrivals).arrived == START
    second.rename(tmp_path / "cur" / "b:2,S")
    assert [arrival.raw for arrival in arrivals] == [b"second"]


def test_of_an_oversize_mail_only_the_headers_are_read(tmp_path: Path) -> None:
    drop(tmp_path / "big.eml", b"Subject: big\r\n\r\n" + b"x" * 30 * 2**20)
    [arrival] = MaildirInbox(tmp_path).fetch({}, START)
    assert (arrival.raw, arrival.truncated) == (b"Subject: big\r\n\r\n", True)


def test_sent_files_sort_in_sending_order_whatever_the_clock_does(tmp_path: Path) -> None:
    for number in range(12):
        with MaildirSender(tmp_path, iter([START - timedelta(hours=number)]).__next__) as sender:
            sender.send(b"%d" % number, "info@club.example", "ada@home.example")
    files = sorted((tmp_path / "new").iterdir())
    assert [int(file.read_bytes()) for file in files] == list(range(12))
    assert files[0].stat().st_mtime == START.timestamp()
    assert list((tmp_path / "tmp").iterdir()) == []


def test_a_file_in_place_of_the_folder_is_an_outage(tmp_path: Path) -> None:
    path = drop(tmp_path / "mail", b"")
    with pytest.raises(ServerDown):
        collect(path, {})
    with pytest.raises(ServerDown):
        MaildirSender(path, lambda: START).send(b"x", "info@club.example", "ada@home.example")
