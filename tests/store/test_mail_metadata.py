from pbm.engine.notes import note
from pbm.engine.orders import order
from pbm.store.mail_metadata import MailMetadata
from pbm.store.models import Outgoing


def test_it_comes_back_with_its_orders_and_the_notes_inside_notes():
    metadata = MailMetadata(options=[(order("STAY"),)], headlines=[note("outer", what=note("inner"))])
    back = Outgoing.metadata.python_value(Outgoing.metadata.db_value(metadata))
    assert back.options == [(order("STAY"),)]
    assert back.headlines[0].values == {"what": {"kind": "inner", "values": {}}}
