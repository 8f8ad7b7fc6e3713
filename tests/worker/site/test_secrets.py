"""Nothing that is hidden from a player changes a byte of the site."""

import re
from random import Random

import pytest

from pbm.engine.dice import Dice
from pbm.engine.protocol import Orders, Refusal
from pbm.engine.registry import load_game
from pbm.engine.simulation import simulate
from tests.support.harness import MOVE, THREE_PLAYERS, Club
from tests.support.sites import ROSTER, SETTLERS, WRITERS, end_turn, published

SEALED = {
    "ludus": (THREE_PLAYERS, [("Ada", MOVE), ("Cat", "DESTINATION S\nACTION explore")]),
    "territories": (SETTLERS, [("Ada", "MOVE A2\nDEFEND A1"), ("Ben", "STAY")]),
    "dream-masters": (WRITERS, [("Cat", "ATTACK Ada vol"), ("Cat", "CHALLENGE no")]),
}


@pytest.mark.parametrize("game", SEALED)
def test_sealed_orders_addresses_codes_and_seeds_change_no_byte(club, game):
    players, orders = SEALED[game]
    end_turn(club.start(players, game=game))
    before = published(club)
    secrets = [text for (text,) in club.query("SELECT code FROM seat UNION SELECT secret FROM seed WHERE turn > 1")]
    pages = b" ".join(content for name, content in before.items() if name.endswith(".html")).decode()
    assert "turn-01.html" in before
    assert [secret for secret in secrets if secret in pages] == []
    assert "@" not in pages

    for player, text in orders:
        club.do(text, player)
    club.do("STANDING\n" + orders[0][1], orders[0][0])
    club.query("""UPDATE seat SET code = 'x' || code, addresses = '["other' || id || '@elsewhere.example"]'""")
    club.query("UPDATE seed SET secret = 'another' WHERE turn > 1")
    club.write("pbm.toml", 'address = "other@club.example"\ntimezone = "Europe/Rome"')
    assert published(club) == before


def test_the_cards_in_a_hand_change_no_byte(tmp_path, html_for_pdf, quiet_dice):
    one, other = (Club(tmp_path / name).start(WRITERS, game="dream-masters") for name in ("one", "other"))
    one.do("SET Ben hand H8")
    other.do("SET Ben hand H9")
    other.do("ATTACKED H9", "Ben")
    assert published(one) == published(other)


def test_shopping_that_is_sealed_with_a_move_changes_no_byte(club):
    club.write("campaigns/autumn/rosters/Ada.txt", ROSTER)
    before = published(club.start())
    club.do("STAY\nVISIT market\nBUY dagger FOR Hans", "Ada")
    assert published(club) == before


def test_dice_that_would_give_cards_away_are_published_only_at_the_end(club):
    club.start(WRITERS, "turns = 2", "dream-masters")
    end_turn(club)
    seeds = [seed.encode() for (seed,) in club.query("SELECT secret FROM seed")]
    assert not any(seed in published(club)["dice.html"] for seed in seeds)
    end_turn(club)
    assert seeds[0] in published(club)["dice.html"]


@pytest.mark.parametrize(("name", "sealed"), [("ludus", "DESTINATION STAY"), ("territories", "MOVE STAY DEFEND YIELD")])
def test_no_order_that_a_bot_seals_changes_the_public_views(name, sealed):
    game, chance, tried = load_game(name), Random(1), set()
    for step in simulate(game, 6, 3, seed=2):
        wait = next(iter(game.waits(step.state)), None)
        for player in wait.owed_by[:1] if wait and wait.sealed else ():
            state = step.state
            for group in game.bot(state, player, chance):
                outcome = game.handle(state, Orders(player, group, confirmed=True), Dice.stand_in())
                if group[0].word in sealed.split() and not isinstance(outcome, Refusal):
                    state = outcome.state
                    tried.add(group[0].word)
            assert game.site(state, lambda _: []) == game.site(step.state, lambda _: [])
    assert len(tried) >= len(sealed.split()) - 1


def test_a_purse_is_not_shown(club):
    club.start().do("SET Ada gold 7351")
    assert not any(re.search(rb"\b7351\b", page) for name, page in published(club).items() if name.endswith(".html"))
