import json

import pytest
from peewee import SqliteDatabase

from pbm.engine.notes import note
from pbm.engine.orders import order
from pbm.store.mail_metadata import MailMetadata
from pbm.store.models import Outgoing
from pbm.store.upgrade_mail import split_contexts


def test_it_comes_back_with_its_orders_and_the_notes_inside_notes():
    metadata = MailMetadata(options=[(order("STAY"),)], headlines=[note("outer", what=note("inner"))])
    back = Outgoing.metadata.python_value(Outgoing.metadata.db_value(metadata))
    assert back.options == [(order("STAY"),)]
    assert back.headlines[0].values == {"what": {"kind": "inner", "values": {}}}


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
    old = SqliteDatabase(":memory:")
    old.execute_sql("CREATE TABLE document (template, context)")
    old.execute_sql("CREATE TABLE outgoing (id, template, subject, context)")
    row = [template, '{"kind": "subject_trouble"}', json.dumps({**context, "owed": []})]
    old.execute_sql("INSERT INTO outgoing VALUES (1, ?, ?, ?)", row)
    split_contexts(old)
    metadata = MailMetadata.model_validate_json(old.execute_sql("SELECT metadata FROM outgoing").fetchone()[0])
    old.close()
    assert (metadata.tells_of_outage, metadata.has_no_view) == flags
