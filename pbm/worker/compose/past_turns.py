"""A campaign's past, read from the documents that it stored turn by turn, so that no state has to carry it."""

from typing import Any

from peewee import fn

from pbm.engine.protocol import PICTURE, View
from pbm.store.models import Document


def with_past(document: Document) -> View:
    """Its context, with the `past` that it asks for: see `protocol.Document.recalls`."""
    context: View = document.context
    found = {name: _by_turn(document, name.removesuffix("?"), keys) for name, keys in document.recalls.items()}
    if not found:
        return context
    required = [set(views) for name, views in found.items() if not name.endswith("?")]
    turns = set().union(*found.values()).intersection(*required)
    past: list[View] = [{"turn": turn} for turn in sorted(turns)]
    for page in past:
        for name, keys in document.recalls.items():
            page |= found[name].get(page["turn"], dict.fromkeys(keys))
    return {**context, "past": past}


def _by_turn(document: Document, name: str, keys: list[str]) -> dict[int, dict[str, Any]]:
    """A turn's last document of this name counts, in any language. So one played again replaces the one rewound."""
    latest = (
        Document.select(fn.MAX(Document.id))
        .where(
            Document.campaign == document.campaign_id,
            Document.turn.between(1, document.turn),
            Document.file_name.startswith(f"{name}."),
            Document.template != PICTURE,
        )
        .group_by(Document.turn)
    )
    rows = Document.select(Document.turn, Document.context).where(Document.id.in_(latest))
    return {row.turn: {key: row.context["view"].get(key) for key in keys} for row in rows.iterator()}
