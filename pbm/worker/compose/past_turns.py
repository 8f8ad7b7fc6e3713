"""A campaign's past, read from the documents that it stored turn by turn, so that no state has to carry it."""

from typing import Any

from peewee import fn

from pbm.engine.protocol import View
from pbm.store.models import Document


def with_past(document: Document) -> View:
    """Its context, with the `past` that it asks for: see `protocol.Document.recalls`."""
    context: View = document.context
    found = [_by_turn(document, name, keys) for name, keys in document.recalls.items()]
    if not found:
        return context
    turns = sorted(set.intersection(*map(set, found)))
    past = [{"turn": turn} | {key: value for views in found for key, value in views[turn].items()} for turn in turns]
    return {**context, "past": past}


def _by_turn(document: Document, name: str, keys: list[str]) -> dict[int, dict[str, Any]]:
    """A turn's last document of this name counts, in any language. So one played again replaces the one rewound."""
    latest = (
        Document.select(fn.MAX(Document.id))
        .where(
            Document.campaign == document.campaign_id,
            Document.turn.between(1, document.turn),
            Document.file_name.startswith(f"{name}."),
        )
        .group_by(Document.turn)
    )
    rows = Document.select(Document.turn, Document.context).where(Document.id.in_(latest))
    return {row.turn: {key: row.context["view"].get(key) for key in keys} for row in rows.iterator()}
