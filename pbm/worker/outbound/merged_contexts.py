"""The contexts of mails that repeat or stand for earlier ones. Values are only carried over, for the templates."""

from collections.abc import Sequence
from typing import Any

from pbm.engine.protocol import View
from pbm.store.mail_metadata import News
from pbm.store.models import Outgoing
from pbm.worker.runtime.outbox import MOST_REPLIES, NEWS, RECEIPT

_AS_THINGS_STAND = ("names", "owed", "awaited", "decisions", "open_readings", "closes", "paused")

Section = tuple[Outgoing | None, list[News]]
"""Of a joined mail: a part with the news that stands in it, or news alone."""


def joined_context(main: Outgoing, latest: Outgoing, shown: Sequence[Outgoing], sections: Sequence[Section]) -> View:
    """The main part's, with the duties as the latest part knew them."""
    context = {**main.context, **{key: latest.context[key] for key in _AS_THINGS_STAND if key in latest.context}}
    if any(part.template == RECEIPT for part in shown):
        context["open_readings"] = []
    interventions: list[Any] = []
    for part in shown:
        interventions += [what for what in part.context.get("interventions", []) if what not in interventions]
    return {
        **context,
        "interventions": interventions,
        "duties_first": main.metadata.is_report and main is not shown[0],
        "parts": [_section(part, news, main) for part, news in sections],
    }


def _section(part: Outgoing | None, news: list[News], main: Outgoing) -> View:
    if part is None:
        return {"template": NEWS, "aside": {"news": news}}
    return {"template": part.template, "aside": None if part is main else {**part.context, "names": {}, "news": news}}


def summary_context(summary: Outgoing, latest: View) -> View:
    """The latest receipt's, with the refused lines and the question of those before."""
    before, answer = summary.context["answer"], latest["answer"]
    failures = [*before["failures"], *answer["failures"]][-MOST_REPLIES:]
    return {
        **latest,
        "answer": {**answer, "failures": failures, "question": answer["question"] or before["question"]},
        "summary_of": summary.context["summary_of"] + 1,
    }


def repeated_context(mail: Outgoing, today: View) -> View:
    return {**mail.context, **today}
