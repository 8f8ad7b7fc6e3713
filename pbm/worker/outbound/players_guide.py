"""The players' guide: a campaign's settings, stored as the view of a PDF."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from pbm.club.campaign_settings import CampaignSettings
from pbm.club.fields import LANGUAGES
from pbm.club.settings import ClubSettings
from pbm.club.timing import Weekly, parse_deadline, parse_night
from pbm.engine.notes import Note, note
from pbm.engine.protocol import Document, Game
from pbm.worker.campaign.receipt import Receipt
from pbm.worker.campaign.referee import Referee
from pbm.worker.runtime.shared_words import is_shared

_HOUR, _MINUTE = timedelta(hours=1), timedelta(minutes=1)


def send_to_everybody(referee: Referee) -> None:
    """With each reader's first mail from the game, or in a mail of its own for a player who gets none."""
    guide, served = _guide_of(referee), set()
    for at, report in enumerate(referee.reports):
        if report.to not in served:
            served.add(report.to)
            referee.reports[at] = replace(report, documents=[*report.documents, guide])
    referee.tell(note("guide_attached"), *served)
    for seat in referee.seats:
        if seat.player and seat.player not in served:
            receipt = referee.write_to(seat)
            receipt.title = note("subject_welcome")
            attach_guide(referee, receipt)


def attach_guide(referee: Referee, receipt: Receipt) -> None:
    guide = _guide_of(referee)
    # Newcomers who come together get the very same document, which is then made once.
    others = (document for reply in referee.replies.values() for document in reply.receipt.documents)
    receipt.documents.append(next((document for document in others if document == guide), guide))
    receipt.said.append(note("guide_attached"))


def _guide_of(referee: Referee) -> Document:
    return players_guide(referee.club.settings, referee.settings, referee.game, referee.campaign.turn)


def players_guide(club: ClubSettings, settings: CampaignSettings, game: Game[Any], turn: int) -> Document:
    clock = settings.deadlines
    rules = game.rules.model_validate(settings.rules).model_dump(mode="json")
    words = [
        spec.word for spec in game.orders if spec.open_to(gm=False) and not is_shared(spec.word, gm=False, game=game)
    ]
    view = {
        "turn": turn,
        "address": club.address,
        "zone": _city(club.timezone),
        "turns": settings.turns,
        "ends": settings.ends,
        "messages": settings.messages,
        "deadlines": {key: _span(text) for key, text in {**game.deadlines, **clock.named}.items()},
        "reminders": [_span(text) for text in clock.reminders],
        "early": clock.early and _span(clock.early),
        "night": clock.night and [f"{moment:%H:%M}" for moment in parse_night(clock.night)],
        "holidays": clock.holidays,
        "rules": {key: _worded(value) for key, value in rules.items()},
        "house_rules": settings.house_rules,
        "words": list(dict.fromkeys(words)),
    }
    return Document("guide", "guide/players.html", view, turn, shared=True)


def _span(text: str) -> Note:
    """The GM may have written it in any language."""
    rule = parse_deadline(text)
    if isinstance(rule, Weekly):
        return note("span_weekly", weekday=_weekday(rule.weekday), at=f"{rule.at:%H:%M}")
    if rule.by_calendar:
        return note("span_days", n=rule.length.days)
    if rule.length % _HOUR:
        return note("span_minutes", n=rule.length // _MINUTE)
    return note("span_hours", n=rule.length // _HOUR)


def _weekday(number: int) -> dict[str, str]:
    from babel.dates import get_day_names

    return {language: get_day_names(locale=language)[number] for language in LANGUAGES}


def _city(zone: str) -> dict[str, str]:
    from babel.dates import get_timezone_location

    return {code: get_timezone_location(ZoneInfo(zone), locale=code, return_city=True) for code in LANGUAGES}


def _worded(value: object) -> object:
    """A switch may be a length of time too."""
    if isinstance(value, str):
        with suppress(ValueError):
            return _span(value)
    return value
