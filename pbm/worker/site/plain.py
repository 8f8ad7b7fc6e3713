"""The site of a game that has no views for one. Of all that a game offers, only `status` is known to be public."""

from typing import Any

from pbm.engine.protocol import View
from pbm.engine.site import Site
from pbm.store.models import Snapshot
from pbm.worker.campaign.referee import Referee


def plain_site(referee: Referee) -> Site:
    game, campaign = referee.game, referee.campaign
    seats = [seat.player for seat in referee.every_seat if seat.player and seat.status != "applicant"]

    def view_of(state: Any) -> View:
        status = game.status(state)
        rows: list[View] = [
            {"player": player, "index": seats.index(player) if player in seats else len(seats) + at}
            | {"figures": {key: value for key, value in figures.items() if isinstance(value, int | float | str)}}
            | {"points": figures.get("points")}
            for at, (player, figures) in enumerate(status["players"].items())
        ]
        if all(isinstance(row["points"], int) for row in rows):
            rows.sort(key=lambda row: -row["points"])
        return {"standings": rows, "winners": status.get("winners", [])}

    # A turn ended as the next one began, and the next one's first snapshot is the nearest to that.
    kept = Snapshot.select().where(Snapshot.campaign == campaign, ~Snapshot.undone, Snapshot.turn > 1)
    following = {snapshot.turn - 1: snapshot for snapshot in kept.order_by(Snapshot.id.desc())}
    now = view_of(referee.state)
    turns = {
        turn: view_of(game.load(one.state, one.state_format)) if (one := following.get(turn)) else now
        for turn in range(1, campaign.turn + referee.finished)
    }
    race = [{"turn": turn, "standings": view["standings"]} for turn, view in turns.items()]
    has_points = all(isinstance(row["points"], int) for one in race for row in one["standings"])
    return Site(now | {"race": race if has_points else []}, turns, {row["player"]: row for row in now["standings"]})
