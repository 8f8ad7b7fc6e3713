"""The pages of a site, each as a template and all that it may read."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from pbm.engine.dice import label_part
from pbm.engine.protocol import View
from pbm.store.models import Document
from pbm.worker.campaign.referee import Referee
from pbm.worker.compose.past_turns import with_past
from pbm.worker.outbound.map_setting import map_setting
from pbm.worker.outbound.players_guide import players_guide
from pbm.worker.site.plain import plain_site

PAGE_PATTERNS = ("turn-*.html", "player-*.html")


class Page(NamedTuple):
    template: str
    context: View


def pages_of(referee: Referee) -> dict[str, Page]:
    """By file name. A past turn's page knows only its neighbours, so that a new turn leaves it as it is."""
    campaign, game = referee.campaign, referee.game
    site = game.site(referee.state, partial(_recall, referee)) or plain_site(referee)
    turn_files = {turn: f"turn-{turn:02}.html" for turn in sorted(site.turns)}
    player_files = {player: f"player-{label_part(player)}.html" for player in site.players}
    common = {"campaign": campaign.name, "names": game.names(referee.state), "player_files": player_files}
    picture = map_setting(campaign)["picture"]
    guide = players_guide(referee.club.settings, referee.settings, game, turn=0)
    steps = [None, *turn_files.values(), "index.html"]
    now = {"turn": campaign.turn, "phase": campaign.phase, "finished": referee.finished, "picture": picture}
    turns = [{"turn": turn, "file": file, "view": site.turns[turn]} for turn, file in turn_files.items()]

    def page(template: str, **context: object) -> Page:
        return Page(template, {**common, **context})

    return {
        "index.html": page("site/index.html", view=site.overview, previous=steps[-2], turn_files=turn_files, **now),
        **{
            one["file"]: page("site/turn.html", **one, previous=previous, next=following, picture=picture)
            for one, previous, following in zip(turns, steps, steps[2:], strict=False)
        },
        **{
            file: page("site/player.html", player=player, view=site.players[player], turn_files=turn_files)
            for player, file in player_files.items()
        },
        "gazettes.html": page("site/gazettes.html", turns=turns),
        "guide.html": page(guide.template, view=guide.view | {"address": ""}),
        "dice.html": page("site/dice.html", published=_published_dice(referee), hides_dice=game.hides_dice),
    }


def _last_ended(referee: Referee) -> int:
    """Documents of a later turn are of one that is open, or was rewound."""
    return int(referee.campaign.turn) - (not referee.finished)


def _recall(referee: Referee, recalls: Mapping[str, Sequence[str]]) -> Sequence[View]:
    asking = Document(campaign=referee.campaign, turn=_last_ended(referee), context={}, recalls=recalls)
    past: list[View] = with_past(asking)["past"]
    return past


def _published_dice(referee: Referee) -> list[View]:
    """The files that were mailed to the players. The journal has seeds that are still secret."""
    if referee.game.hides_dice and not referee.finished:
        return []
    rows = Document.select().where(
        Document.campaign == referee.campaign, Document.file_name == "dice.json", Document.turn <= _last_ended(referee)
    )
    latest = {row.turn: row.context for row in rows.order_by(Document.id)}
    return [{"turn": turn, "dice": latest[turn]} for turn in sorted(latest)]
