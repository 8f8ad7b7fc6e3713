"""What the worker adds to a game's views: deadlines, decisions and open readings."""

from collections.abc import Sequence
from datetime import datetime

from pydantic_core import to_jsonable_python

from pbm.engine.notes import Note, note
from pbm.engine.orders import order
from pbm.engine.protocol import GM, Option, View, Wait
from pbm.store.mail_metadata import MailMetadata, News, Owed
from pbm.store.models import Deadline, Held, Seat
from pbm.worker.campaign import deadlines, meetings
from pbm.worker.campaign.decisions import decisions, options_of
from pbm.worker.campaign.referee import Referee
from pbm.worker.runtime import incidents

MOST_NEWS = 50
_MOST_NEWS_FOR_DECISIONS = 2000

Timed = Sequence[tuple[Deadline, Wait]]


def common_context(referee: Referee, seat: Seat, timed: Timed | None = None) -> View:
    """What is owed by when: by this player, or for a GM by everybody. `timed` are the open deadlines, if at hand."""
    timed = deadlines.open_deadlines(referee) if timed is None else timed
    is_gm = seat.player is GM
    return {
        "campaign": referee.campaign.name,
        "reader": seat.player,
        "names": referee.game.names(referee.state),
        "owed": [{"what": wait.what, "due": row.due} for row, wait in timed if seat.player in wait.owed_by],
        "awaited": [{"what": w.what, "due": row.due, "players": w.owed_by} for row, w in timed if is_gm and w.owed_by],
        "decisions": list(decisions(referee).values()) if is_gm else [],
        "open_readings": _open_readings(referee, seat),
        "closes": _closes(referee, timed),
        "paused": bool(referee.campaign.paused_at),
    }


def _closes(referee: Referee, timed: Timed) -> datetime | None:
    return next((row.due for row, wait in timed if wait.sealed and not referee.campaign.paused_at), None)


def _open_readings(referee: Referee, seat: Seat) -> list[View]:
    """Only for somebody who is not being answered: a receipt says so itself."""
    if seat.id in referee.replies:
        return []
    of_this_phase = "seat_id = ? AND status = 'open' AND is_reading AND turn = ? AND step = ?"
    readings = Held.where(of_this_phase, seat.id, referee.campaign.turn, referee.campaign.step)
    return [{"id": held.id, "orders": [one for group in held.orders for one in group["orders"]]} for held in readings]


def common_metadata(
    referee: Referee, seat: Seat, timed: Timed | None = None, with_options: bool = False
) -> MailMetadata:
    """A player who owes something is always offered their options."""
    timed = deadlines.open_deadlines(referee) if timed is None else timed
    owed = [Owed(wait=wait.id, what=wait.what, due=row.due) for row, wait in timed if seat.player in wait.owed_by]
    return MailMetadata(
        owed=owed,
        closes=_closes(referee, timed),
        choices=[(order("CONFIRM", reading["id"]),) for reading in _open_readings(referee, seat)],
        meeting=referee.appointments.get(seat.player),
        with_calendar=not referee.campaign.paused_at,
        is_paused=bool(referee.campaign.paused_at),
        options=_options(referee, seat) if owed or with_options else [],
        decisions={key: options_of(what) for key, what in decisions(referee).items()} if seat.player is GM else {},
    )


def _options(referee: Referee, seat: Seat) -> list[Option]:
    if not seat.player or seat.status != "active" or referee.campaign.locked:
        return []
    sampled = {spec.word for spec in referee.game.orders if spec.sampled}
    key = f"options/{referee.campaign.name}/{seat.id}"
    try:
        options = referee.game.options(referee.state, seat.player)
    except Exception as error:
        what = note("trouble_mail_part", part=note("the_buttons"), why=incidents.describe_error(referee.club, error))
        incidents.report(referee.club, key, what, referee.campaign)
        return []
    incidents.clear(key)
    to_date = [(order("AGREE"),)] if meetings.acceptance(referee, seat.player) else []
    return to_date + [option for option in options if option[0].word not in sampled]


def take_news(referee: Referee, seat: Seat, latest: Sequence[News]) -> list[News]:
    """The news for a mail that is about to be queued. A GM gets what has piled up, and is shown every decision."""
    if seat.player is not GM:
        return list(latest)
    news = [*map(News.model_validate, seat.news), *latest]
    seat.news, seat.told = [], list(decisions(referee))
    seat.save()
    return news


def keep_for_next_mail(referee: Referee, gm: Seat, news: Sequence[Note]) -> None:
    """The oldest gives way. More is kept before a new decision, since it may tell what that is about."""
    pile = [*gm.news, *news]
    is_needed = len(pile) > MOST_NEWS and decisions(referee).keys() - set(gm.told)
    gm.news = to_jsonable_python(pile[-(_MOST_NEWS_FOR_DECISIONS if is_needed else MOST_NEWS) :])
    gm.save()
