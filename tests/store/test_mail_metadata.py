import json
from contextlib import closing
from datetime import UTC, datetime

import pytest
from peewee import SqliteDatabase

from pbm.engine.notes import note
from pbm.engine.orders import order
from pbm.store.mail_metadata import MailMetadata
from pbm.store.models import Outgoing
from pbm.store.upgrade_mail import mark_refused_addresses, split_contexts


def test_it_comes_back_with_its_orders_and_the_notes_inside_notes():
    metadata = MailMetadata(options=[(order("STAY"),)], headlines=[note("outer", what=note("inner"))])
    back = Outgoing.metadata.python_value(Outgoing.metadata.db_value(metadata))
    assert back.options == [(order("STAY"),)]
    assert back.headlines[0].values == {"what": {"kind": "inner", "values": {}}}


def upgraded(template, context):
    with closing(SqliteDatabase(":memory:")) as old:
        old.execute_sql("CREATE TABLE document (template, context)")
        old.execute_sql("CREATE TABLE outgoing (id, template, subject, context)")
        row = [template, '{"kind": "subject_trouble"}', json.dumps({"owed": [], "news": [], **context})]
        old.execute_sql("INSERT INTO outgoing VALUES (1, ?, ?, ?)", row)
        split_contexts(old)
        return MailMetadata.model_validate_json(old.execute_sql("SELECT metadata FROM outgoing").fetchone()[0])


@pytest.mark.parametrize(
    ("template", "context", "flags"),
    [
        ("mail/note.txt", {"what": {"kind": "trouble_outbox"}}, (True, False)),
        ("mail/note.txt", {"what": {"kind": "trouble_inbox"}}, (False, False)),
        ("mail/gm_opening.txt", {"view": {}}, (False, True)),
        ("mail/results.txt", {"view": {"turn": 1}}, (False, False)),
    ],
)
def test_an_upgrade_finds_word_of_an_outage_and_a_report_with_no_view(template, context, flags):
    metadata = upgraded(template, context)
    assert (metadata.tells_of_outage, metadata.has_no_view) == flags


def test_an_upgrade_keeps_a_queued_mails_news_and_finds_which_is_of_an_early_close():
    values = {"due": "2026-03-02T10:00:00Z"}
    news = [{"kind": "deadline_moved", "values": values}, {"kind": "early_close", "values": values}]
    found = upgraded("mail/news.txt", {"news": news}).news
    assert [(one.kind, one.values, one.closes) for one in found] == [
        ("deadline_moved", values, None),
        ("early_close", values, datetime(2026, 3, 2, 10, tzinfo=UTC)),
    ]


def test_an_upgrade_tells_a_refused_address_from_one_that_bounced():
    with closing(SqliteDatabase(":memory:")) as old:
        old.execute_sql("CREATE TABLE trouble (key, what)")
        for key, detail in [("unreachable/ada", "550 no such user"), ("unreachable/ben", ""), ("inbox", "timed out")]:
            old.execute_sql("INSERT INTO trouble VALUES (?, ?)", [key, json.dumps({"values": {"detail": detail}})])
        mark_refused_addresses(old)
        marks = [json.loads(what).get("was_refused") for (what,) in old.execute_sql("SELECT what FROM trouble")]
    assert marks == [True, None, None]
