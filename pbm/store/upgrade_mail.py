"""Schema 2 keeps what the worker reads apart from what templates read. This finds it in the contexts of schema 1."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from peewee import SqliteDatabase


def split_contexts(database: SqliteDatabase) -> None:
    database.execute_sql("ALTER TABLE outgoing ADD COLUMN metadata TEXT NOT NULL DEFAULT '{}'")
    for (mail_id,) in database.execute_sql("SELECT id FROM outgoing").fetchall():
        template, subject, context = database.execute_sql(
            "SELECT template, subject, context FROM outgoing WHERE id = ?", [mail_id]
        ).fetchone()
        metadata = _metadata(template, json.loads(subject)["kind"], json.loads(context))
        database.execute_sql("UPDATE outgoing SET metadata = ? WHERE id = ?", [json.dumps(metadata), mail_id])

    database.execute_sql("ALTER TABLE document ADD COLUMN inline INTEGER NOT NULL DEFAULT 0")
    database.execute_sql("ALTER TABLE document ADD COLUMN recalls TEXT NOT NULL DEFAULT '{}'")
    database.execute_sql(
        "UPDATE document SET inline = coalesce(json_extract(context, '$.inline'), 0),"
        " recalls = coalesce(json_extract(context, '$.recalls'), '{}') WHERE template != ''"
    )


def mark_refused_addresses(database: SqliteDatabase) -> None:
    """A bounce had no detail."""
    database.execute_sql(
        "UPDATE trouble SET what = json_set(what, '$.was_refused', json('true'))"
        " WHERE key GLOB 'unreachable/*' AND json_extract(what, '$.values.detail') != ''"
    )


def _metadata(template: str, subject: str, context: dict[str, Any]) -> dict[str, Any]:
    receipt = context.get("answer") or {}
    decisions = zip_longest(context.get("decision_keys", []), context.get("decisions", []))
    return {
        "news": [_news(what) for what in context["news"]],
        "is_report": "view" in context,
        "has_no_view": "view" in context and not context["view"],
        "tells_of_outage": template == "mail/note.txt" and context.get("what", {}).get("kind") == "trouble_outbox",
        "goes_alone": True,
        "owed": context["owed"],
        "with_calendar": not context.get("paused")
        and (template != "mail/receipt.txt" or bool(context.get("is_notice"))),
        "options": context.get("options", []),
        "choices": [option for failure in receipt.get("failures", []) for option in failure["choices"]],
        "held": (receipt.get("question") or {}).get("id"),
        "decisions": {key or f"unknown/{at}": list(_options(what)) for at, (key, what) in enumerate(decisions)},
        "headlines": context["news"] if subject in ("subject_news", "subject_owed") else [],
    }


def _news(what: dict[str, Any]) -> dict[str, Any]:
    return {**what, "closes": what["values"]["due"]} if what["kind"] == "early_close" else what


def _options(value: Any) -> Iterator[list[Any]]:
    if _is_order(value):
        yield [value]
    elif isinstance(value, list) and value and all(map(_is_order, value)):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _options(inner)


def _is_order(value: Any) -> bool:
    return isinstance(value, dict) and "word" in value and "kind" not in value
