from pbm.games.territories.game import Territories
from pbm.render.maps import draw_map
from tests.games.territories.rules.test_starts import opened


def test_a_retreat_is_a_dashed_arrow_across_a_border_that_nobody_else_crossed():
    game = Territories()
    view = game.documents(opened("skaven"), None, "map")[0].view["map"]
    artwork = game.templates / "maps/ostermark.json"
    dashed = [
        str(draw_map({**view, "retreats": retreats}, {}, [artwork])).count('"3 2.4"')
        for retreats in ({}, {"P0": ["C5", "C4"]})
    ]
    assert dashed == [0, 1]
