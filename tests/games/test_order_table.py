import pytest

from pbm.engine.orders import OrderSpec, order
from pbm.games.order_table import GmOrders, OrderTable, PlayerOrders


def test_a_word_reaches_the_handler_of_its_speaker():
    table = OrderTable(
        PlayerOrders([OrderSpec("PRAY")], lambda heard, player, orders: heard.append(player)),
        GmOrders([OrderSpec("PRAY", speaker="gm")], lambda heard, given: heard.append("the GM")),
    )
    heard = []
    table.run_gm_order(heard, order("PRAY"))
    table.run_player_orders(heard, "Ada", [order("PRAY")])
    assert heard == ["the GM", "Ada"]
    assert [spec.speaker for spec in table.specs] == ["player", "gm"]


def test_a_group_cannot_have_two_handlers():
    with pytest.raises(ValueError, match=r"FAST .* 'rites'"):
        OrderTable(*(PlayerOrders([OrderSpec(word, group="rites")], print) for word in ("PRAY", "FAST")))
