"""Freezes a club in mid-play, to be opened by every later version.

Before a change to a stored format, run once from the checkout: .venv/bin/python -m tests.releases.freeze NAME
"""

import json
import sys
import tempfile
from pathlib import Path
from random import Random

from pbm.engine.registry import game_names
from pbm.worker.campaign.referee import Referee, campaign_named
from pbm.worker.commands.scaffold import write_campaign
from pbm.worker.runtime.backups import back_up
from pbm.worker.runtime.open_club import open_readonly
from tests.support.harness import Club


def let_bots_play(club, name, rounds):
    chance = Random(1)
    for _ in range(rounds):
        for player in club.status(name)["waiting_for"]:
            with open_readonly(club.home) as worker:
                referee = Referee(worker, campaign_named(name))
                groups = referee.game.bot(referee.state, player, chance)
            club.attempt("\n".join(str(one) for group in groups for one in group), player, name)
        if not club.status(name)["waiting_for"]:
            club.attempt("RESOLVE", name=name)


def freeze(archive):
    with tempfile.TemporaryDirectory() as folder:
        club = Club(Path(folder))
        for game in game_names():
            write_campaign(club.home, game, game, players=3, for_bots=True)
            let_bots_play(club.open(game), game, rounds=3)
        club.start().ask("Ada", "DESTINATION N\nACTION control")
        club.ask("Ben", "AWAY 2026-04-01\nSTANDING DESTINATION N")
        club.ask("Cat", "STAY", subject="my move")
        club.do("RESOLVE")
        back_up(club.home, archive, with_outputs=False)
        names = [*game_names(), "autumn"]
        expected = {"now": club.now.isoformat(), "statuses": [club.status(name) for name in names]}
    archive.with_suffix(".json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    freeze(Path(__file__).with_name(f"{sys.argv[1]}.zip"))
