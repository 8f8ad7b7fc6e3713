import secrets
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import pytest
from imapclient import IMAPClient

from pbm.mail.transport.base import FoldersMissing, ServerDown
from pbm.mail.transport.imap import ImapInbox
from tests.support.servers import ImapServer, free_port, imap_server

# Dovecot replaces an arrival time in the future with the present.
START = datetime(2024, 7, 1, 12, tzinfo=UTC)


@pytest.fixture(scope="module")
def dovecot() -> Iterator[ImapServer]:
    with imap_server("dovecot") as server:
        yield server


@pytest.fixture
def server(dovecot: ImapServer) -> ImapServer:
    """An empty mailbox."""
    return replace(dovecot, user=secrets.token_hex(6))


@pytest.fixture
def person(server: ImapServer) -> Iterator[IMAPClient]:
    with server.client() as client:
        yield client


def deliver(client: IMAPClient, word: str, folder: str = "INBOX", at: datetime = START, flag: str = "") -> None:
    if not client.folder_exists(folder):
        client.create_folder(folder)
    client.append(folder, f"Subject: x\r\n\r\n{word}".encode(), flag.split(), at)


def collect(server: ImapServer, bookmarks: dict[str, str], folders: tuple[str, ...] = ("INBOX",)) -> list[str]:
    arrivals = list(ImapInbox(server.settings(), folders).fetch(bookmarks, START))
    bookmarks.update(arrival.bookmark for arrival in arrivals)
    return [arrival.raw.split()[-1].decode() for arrival in arrivals if arrival.raw]


def test_mail_is_read_once_over_starttls() -> None:
    with imap_server("pymap") as server, server.client() as person:
        bookmarks: dict[str, str] = {}
        ImapInbox(server.settings()).check()
        deliver(person, "junk", "Spam")
        deliver(person, "opened", flag="\\Seen")
        assert collect(server, bookmarks) == ["opened", "junk"]
        deliver(person, "later")
        assert collect(server, bookmarks) == ["later"]
        assert collect(server, bookmarks) == []


def test_a_server_that_dies_during_the_pass_is_an_outage() -> None:
    with imap_server("pymap") as server:
        with server.client() as person:
            deliver(person, "a")
        arrivals = ImapInbox(server.settings()).fetch({}, START)
        assert next(arrivals).raw.endswith(b"a")
    with pytest.raises(ServerDown) as caught:
        list(arrivals)
    assert caught.value.reason == "unreachable"


def test_reading_sets_no_flag(server: ImapServer, person: IMAPClient) -> None:
    deliver(person, "a")
    assert collect(server, {}) == ["a"]
    person.select_folder("INBOX")
    assert person.get_flags([1]) == {1: (b"\\Recent",)}


def test_arrival_is_the_servers_time_in_utc_and_earlier_mail_is_left(server: ImapServer, person: IMAPClient) -> None:
    deliver(person, "early", at=START - timedelta(seconds=1))
    deliver(person, "summer", at=datetime(2024, 7, 1, 14, tzinfo=timezone(timedelta(hours=2))))
    deliver(person, "ancient", at=START - timedelta(days=400))
    arrivals = list(ImapInbox(server.settings()).fetch({}, START))
    assert [arrival.arrived.isoformat() for arrival in arrivals if arrival.raw] == ["2024-07-01T12:00:00+00:00"]
    assert list(ImapInbox(server.settings()).fetch(dict(arrival.bookmark for arrival in arrivals), START)) == []


def test_stray_folders_are_read_but_not_the_clubs_own_writing(server: ImapServer, person: IMAPClient) -> None:
    folders = ["Quarantine", "Cestino", "Wiadomości-śmieci", "Archives.2024", "Orders", "Sent", "Bozze", "Invoices"]
    for folder in folders:
        deliver(person, folder, folder)
    deliver(person, "discarded", "Trash", flag="\\Draft")
    assert sorted(collect(server, {}, ("inbox", "Orders"))) == sorted(folders[:5])


def test_resuming_after_any_prefix_loses_nothing(server: ImapServer, person: IMAPClient) -> None:
    for word, folder in [("a", "INBOX"), ("b", "INBOX"), ("c", "Junk"), ("d", "Junk")]:
        deliver(person, word, folder)
    arrivals = list(ImapInbox(server.settings()).fetch({}, START))
    rests = ["".join(collect(server, dict(each.bookmark for each in arrivals[:count]))) for count in range(5)]
    assert rests == ["abcd", "bcd", "cd", "d", ""]


@pytest.mark.parametrize("destination", ["INBOX", "Archive"])
def test_a_mail_moved_during_the_pass_is_found(server: ImapServer, person: IMAPClient, destination: str) -> None:
    deliver(person, "first")
    deliver(person, "moved", "Junk")
    arrivals = ImapInbox(server.settings()).fetch({}, START)
    next(arrivals)
    person.create_folder("Archive")
    person.select_folder("Junk")
    person.move([1], destination)
    assert [arrival.raw.split()[-1] for arrival in arrivals if arrival.raw] == [b"moved"]


def test_a_mail_archived_between_batches_is_found(
    server: ImapServer, person: IMAPClient, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("pbm.mail.transport.imap._BATCH_BYTES", 1)
    for word in "abc":
        deliver(person, word)
    person.create_folder("Archive")
    arrivals = ImapInbox(server.settings()).fetch({}, START)
    next(arrivals)
    person.select_folder("INBOX")
    person.move([2], "Archive")
    assert [arrival.raw.split()[-1] for arrival in arrivals if arrival.raw] == [b"c", b"b"]


def test_a_mail_that_the_server_withholds_is_not_passed_over(
    server: ImapServer, person: IMAPClient, monkeypatch: pytest.MonkeyPatch
) -> None:
    def without_the_first_body(client: IMAPClient, uids: list[int], items: list[str]) -> dict[int, object]:
        return {uid: found for uid, found in fetch(client, uids, items).items() if uid > 1 or b"BODY[]" not in found}

    deliver(person, "a")
    deliver(person, "b")
    fetch, bookmarks = IMAPClient.fetch, dict[str, str]()
    with monkeypatch.context() as patch, pytest.raises(ServerDown, match="cannot be read"):
        patch.setattr(IMAPClient, "fetch", without_the_first_body)
        bookmarks.update(arrival.bookmark for arrival in ImapInbox(server.settings()).fetch({}, START))
    assert collect(server, bookmarks) == ["a", "b"]


def test_a_recreated_folder_is_read_afresh(server: ImapServer, person: IMAPClient) -> None:
    bookmarks: dict[str, str] = {}
    deliver(person, "old", "Junk")
    assert collect(server, bookmarks) == ["old"]
    person.delete_folder("Junk")
    deliver(person, "new", "Junk")
    assert collect(server, bookmarks) == ["new"]


@pytest.mark.parametrize("new", ["x", "xy", "xyz"])
def test_uids_that_are_given_out_again_hide_nothing(server: ImapServer, new: str) -> None:
    bookmarks: dict[str, str] = {}
    with server.client() as person:
        deliver(person, "a")
    collect(server, bookmarks)
    server.copy_mailbox()
    with server.client() as person:
        deliver(person, "b")
        deliver(person, "c")
    assert collect(server, bookmarks) == ["b", "c"]
    validities = [value.split(":")[0] for value in bookmarks.values()]
    server.restore_mailbox()
    with server.client() as person:
        for word in new:
            deliver(person, word, at=START + timedelta(hours=1))
    assert set(collect(server, bookmarks)) - {"a"} == set(new)
    assert [value.split(":")[0] for value in bookmarks.values()] == validities
    assert collect(server, bookmarks) == []


def test_deleting_the_newest_mail_rereads_nothing_older(server: ImapServer, person: IMAPClient) -> None:
    bookmarks: dict[str, str] = {}
    deliver(person, "a")
    deliver(person, "b", at=START + timedelta(hours=1))
    collect(server, bookmarks)
    person.select_folder("INBOX")
    person.delete_messages([2])
    person.expunge()
    deliver(person, "moved-in")
    assert [collect(server, bookmarks) for _ in range(2)] == [["moved-in"], []]


def test_a_bookmark_of_an_earlier_pbm_still_counts(server: ImapServer, person: IMAPClient) -> None:
    bookmarks: dict[str, str] = {}
    deliver(person, "a")
    collect(server, bookmarks)
    bookmarks = {key: ":".join(value.split(":")[:2]) for key, value in bookmarks.items()}
    assert collect(server, bookmarks) == []
    assert [value.count(":") for value in bookmarks.values()] == [3]
    deliver(person, "b")
    assert collect(server, bookmarks) == ["b"]


def test_of_an_oversize_mail_only_the_headers_are_downloaded(server: ImapServer, person: IMAPClient) -> None:
    for word in ("a", ("x" * 1022 + "\r\n") * 30 * 1024, "b"):
        deliver(person, word)
    arrivals = [(each.raw[10:], each.truncated) for each in ImapInbox(server.settings()).fetch({}, START)]
    assert arrivals == [(b"\r\n\r\na", False), (b"\r\n\r\n", True), (b"\r\n\r\nb", False)]


def test_for_a_missing_folder_all_incoming_ones_are_read(server: ImapServer, person: IMAPClient) -> None:
    for word, folder in (("a", "INBOX"), ("b", "Ordini"), ("c", "Sent")):
        deliver(person, word, folder)
    inbox, words = ImapInbox(server.settings(), ["Ordres"]), list[bytes]()
    with pytest.raises(FoldersMissing, match="Ordres"):
        words.extend(arrival.raw.split()[-1] for arrival in inbox.fetch({}, START))
    assert words == [b"a", b"b"]
    with pytest.raises(FoldersMissing) as caught:
        inbox.check()
    assert caught.value.known == ["INBOX", "Ordini"]
    assert collect(server, {}, ("Ordini",)) == ["b"]


def test_a_token_logs_in(server: ImapServer, person: IMAPClient) -> None:
    deliver(person, "a")
    assert len(list(ImapInbox(replace(server.settings(), oauth=True)).fetch({}, START))) == 1


def test_each_outage_has_its_reason_and_shows_no_password(server: ImapServer) -> None:
    settings = server.settings()
    faults = [
        (replace(settings, secret=lambda: "złe-hasło"), "login"),
        (replace(settings, ca_file=None), "certificate"),
        (replace(settings, ca_file=server.ca_file.with_name("missing.pem")), "certificate"),
        (replace(settings, port=free_port()), "unreachable"),
        (replace(settings, security="starttls", timeout=0.2), "unreachable"),
    ]
    for broken, reason in faults:
        with pytest.raises(ServerDown) as caught:
            ImapInbox(broken).check()
        assert caught.value.reason == reason
        assert broken.secret() not in str(caught.value)
