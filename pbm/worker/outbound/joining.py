"""Joins the mails that a tick has for one seat, so that its reader gets one.

The joined mail is a new row with a new Message-ID, since a part may have reached its reader although the server never
said so. The parts stay as they were, for RESEND and for the cap on receipts.
"""

from collections.abc import Sequence
from itertools import chain

from pbm.store.database import transaction
from pbm.store.mail_metadata import MailMetadata, News
from pbm.store.models import Outgoing, Seat
from pbm.store.sql import marks, run
from pbm.worker.outbound.merged_contexts import Section, joined_context
from pbm.worker.outbound.small_news import still_true
from pbm.worker.runtime import incidents
from pbm.worker.runtime.open_club import Club
from pbm.worker.runtime.outbox import (
    JOINED,
    NEWS,
    NOTE,
    RECEIPT,
    REMINDER,
    UNSENT,
    new_message_id,
    parts_of,
    take_apart,
)
from pbm.worker.runtime.subjects import parse_tag

_SEATS_TO_LOOK_AT = f"""SELECT seat_id FROM outgoing WHERE {UNSENT} GROUP BY seat_id
HAVING min(next_try_at) <= ? AND (count(*) > 1 OR max(status = 'waiting' OR template = '{JOINED}'))"""


def join_mail(club: Club) -> None:
    """Also lets go the mail that has waited long enough for another."""
    for (seat_id,) in run(_SEATS_TO_LOOK_AT, club.now).fetchall():
        with transaction():
            seat = Seat.get_by_id(seat_id)
            _settle_own_mail(club, seat)
            mails = _going_together(club, seat)
            if len(mails) > 1:
                _join(club, seat, mails)


def _unsent(seat: Seat) -> list[Outgoing]:
    return Outgoing.where(f"seat_id = ? AND {UNSENT} ORDER BY id", seat.id)


def _settle_own_mail(club: Club, seat: Seat) -> None:
    for mail in _unsent(seat):
        if mail.status == "waiting" and (_has_expired(club, mail) or mail.next_try_at <= club.now):
            mail.status = "dropped" if _has_expired(club, mail) else "queued"
            mail.save()
        elif mail.template == JOINED and _cannot_be_written(mail):
            # One broken template must not hold up the other parts.
            incidents.clear(f"mail/{mail.id}")
            take_apart(mail, for_good=True)


def _has_expired(club: Club, mail: Outgoing) -> bool:
    return bool(mail.expires_at and mail.expires_at <= club.now)


def _cannot_be_written(mail: Outgoing) -> bool:
    return incidents.exists(f"mail/{mail.id}")


def _can_be_joined(club: Club, seat: Seat, mail: Outgoing) -> bool:
    """A note may have a reply of its own, as a player's message has. An old code or address is somebody else's."""
    is_for_this_reader = seat.status == "active" and seat.code in mail.tag and mail.recipient in seat.addresses
    goes_alone = mail.template == NOTE or mail.metadata.goes_alone or _cannot_be_written(mail)
    return is_for_this_reader and not goes_alone and not _has_expired(club, mail)


def _going_together(club: Club, seat: Seat) -> list[Outgoing]:
    mails = [mail for mail in _unsent(seat) if _can_be_joined(club, seat, mail)]
    ready = [m for m in mails if m.status == "queued" and m.next_try_at <= club.now and not (m.tries or m.text)]
    if not ready:
        return []
    if reports := [mail for mail in ready if mail.metadata.is_report]:
        # Results take with them any receipt that is behind, whether the server put it off or the cap did.
        ready += [mail for mail in mails if mail.id < reports[-1].id and any(map(_is_receipt, parts_of(mail)))]
    else:
        ready = _last_that_fit(ready)
    return [mail for mail in mails if mail in ready or mail.status == "waiting"]


def _last_that_fit(mails: Sequence[Outgoing]) -> list[Outgoing]:
    """A plain yes can answer only one question, and each address that wrote gets its own answer."""
    taken: list[Outgoing] = []
    for mail in reversed(mails):
        receipts = [one for one in (mail, *taken) if any(map(_is_receipt, parts_of(one)))]
        if sum(map(_asks, receipts)) > 1 or len({one.recipient for one in receipts}) > 1:
            break
        taken.append(mail)
    return taken


def _is_receipt(mail: Outgoing) -> bool:
    return bool(mail.template == RECEIPT)


def _phase(mail: Outgoing) -> tuple[int | None, int | None]:
    tag = parse_tag(mail.tag)
    return tag.turn, tag.step


def _asks(mail: Outgoing) -> bool:
    return bool(mail.metadata.held or mail.metadata.readings)


def _join(club: Club, seat: Seat, mails: Sequence[Outgoing]) -> None:
    parts = sorted((part for mail in mails for part in parts_of(mail)), key=lambda part: part.id)
    for mail in mails:
        mail.status = "dropped" if mail.template == JOINED else "joined"
        mail.save()
    receipts = list(filter(_is_receipt, parts))
    reports = [part for part in parts if part.metadata.is_report]
    reports = [part for part in reports if not _gives_way(part) or part is reports[-1]]
    # Any receipt or report says what is owed, and so does the work of a reminder.
    shown = [*receipts, *reports] or [max(parts, key=_weight_as_news)]
    main = next((report for report in reversed(reports) if not report.metadata.has_no_view), shown[-1])
    asking = next(filter(_asks, reversed(receipts)), None)
    titled = _giving_subject(parts, main, asking)
    latest, held = parts[-1], asking and parse_tag(asking.tag).held
    sections, news = _sections(parts, shown, main)
    Outgoing.add(
        seat=seat,
        recipient=main.recipient if main.recipient in seat.addresses else seat.addresses[0],
        message_id=new_message_id(club),
        in_reply_to=receipts[-1].in_reply_to if receipts else "",
        subject=titled.subject,
        tag=f"{mails[-1].tag.partition(seat.code)[0]}{seat.code}{f' /{held}' if held else ''}]",
        template=JOINED,
        context=joined_context(main, latest, shown, sections),
        metadata=_metadata(parts, main, asking, titled, news),
        documents=_documents([part for part in parts if part in shown or not part.metadata.is_report]),
        queued_at=latest.queued_at,
        next_try_at=club.now,
    )


def _gives_way(report: Outgoing) -> bool:
    return bool(report.metadata.is_interim or report.metadata.gives_way)


def _is_urgent_news(mail: Outgoing) -> bool:
    return bool(mail.template == NEWS and mail.next_try_at == mail.queued_at)


def _weight_as_news(mail: Outgoing) -> tuple[bool, bool, int]:
    return mail.template == REMINDER, _is_urgent_news(mail), mail.id


def _giving_subject(parts: Sequence[Outgoing], main: Outgoing, asking: Outgoing | None) -> Outgoing:
    """Results; or else whatever most needs to be opened."""
    if main.metadata.is_report and not main.metadata.is_interim:
        return main
    refusing = (part for part in parts if part.metadata.refuses)
    urgent = filter(_is_urgent_news, reversed(parts)) if main.metadata.is_interim else ()
    return asking or next(chain(refusing, urgent), main)


def _sections(parts: Sequence[Outgoing], shown: Sequence[Outgoing], main: Outgoing) -> tuple[list[Section], list[News]]:
    """In the order of the mail; and the rest of the news, which stands in the main part."""
    news = _news_by_part(parts)
    # News that came before a receipt stays before it, or a question might follow its own answer.
    last_receipt = max((part.id for part in parts if _is_receipt(part)), default=0)
    leading = [part for part in parts if part.id <= last_receipt and (_is_receipt(part) or part not in shown)]
    sections: list[Section] = []
    for part in [*leading, *(part for part in shown if part not in leading)]:
        own = news.pop(part.id) if part in leading and part is not main else []
        if part in shown or own:
            sections.append((part if part in shown else None, own))
    return sections, list(chain.from_iterable(news.values()))


def _news_by_part(parts: Sequence[Outgoing]) -> dict[int, list[News]]:
    """Without what a later part has made untrue."""
    news = {}
    for part in parts:
        own = [one for one in part.metadata.news if not (one.for_now and _is_overtaken(part, parts))]
        news[part.id] = own if _phase(part) == _phase(parts[-1]) else still_true(own, None)
    kept = set(map(id, still_true(list(chain.from_iterable(news.values())), parts[-1].metadata.closes)))
    return {part: [one for one in own if id(one) in kept] for part, own in news.items()}


def _is_overtaken(part: Outgoing, parts: Sequence[Outgoing]) -> bool:
    """Whether a later part says how things stand."""
    later = [one.metadata for one in parts if one.id > part.id]
    return any(one.is_report or any(news.for_now for news in one.news) for one in later)


def _documents(parts: Sequence[Outgoing]) -> list[int]:
    """Of two versions of a file, the later. One from another template has other contents, so both stay."""
    ids = [document for part in parts for document in part.documents]
    files = run(f"SELECT max(id) FROM document WHERE id IN {marks(ids)} GROUP BY turn, file_name, template", *ids)
    latest = {document for (document,) in files}
    return [document for document in dict.fromkeys(ids) if document in latest]


def _metadata(
    parts: Sequence[Outgoing], main: Outgoing, asking: Outgoing | None, titled: Outgoing, news: list[News]
) -> MailMetadata:
    every, latest = [part.metadata for part in parts], parts[-1]
    is_report = any(one.is_report for one in every)
    answers = [part.metadata for part in parts if _is_receipt(part)] or [latest.metadata]
    # A mail that follows a report in the same phase may lack the buttons that only a report has.
    options = latest.metadata.options or (main.metadata.options if _phase(main) == _phase(latest) else [])
    return MailMetadata(
        parts=[part.id for part in parts],
        news=news,
        is_report=is_report,
        owed=latest.metadata.owed,
        decisions=latest.metadata.decisions,
        with_calendar=any(one.with_calendar for one in every) and not latest.metadata.is_paused,
        meeting=next((one.meeting for one in reversed(every) if one.meeting), None),
        headlines=titled.metadata.headlines,
        choices=list(dict.fromkeys(choice for one in answers for choice in one.choices)),
        options=asking.metadata.options if asking and not is_report else options,
        held=asking.metadata.held if asking else None,
        readings=asking.metadata.readings if asking else [],
    )
