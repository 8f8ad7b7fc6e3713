"""Plays the demo, and holds the mail of each tick against what its readers need to know."""

import re
from collections import Counter
from unittest.mock import patch

from pydantic_core import to_jsonable_python

from pbm.worker.campaign.deadlines import open_deadlines
from pbm.worker.campaign.referee import Referee, campaign_named
from pbm.worker.commands import demo
from pbm.worker.runtime.open_club import open_locked
from pbm.worker.runtime.renderer import Renderer
from pbm.worker.tick.run import tick
from tests.support.harness import Mail

MOST_SENT_FOR_EACH_RECEIVED = 2.3


def audited_demo(home, game, language):
    """Returns its progress."""
    audit = _Audit(home, language)
    with patch.object(demo, "tick", audit.tick):
        progress = list(demo.play_demo(home, game, language))
    received = len(list(home.glob("mail/inbox/new/*")))
    assert audit.duties_seen > 20
    assert len(audit.mails) <= MOST_SENT_FOR_EACH_RECEIVED * received, (len(audit.mails), received)
    assert [mail.subject for _, mail in audit.mails.values() if re.search("[0-9a-f]{64}", mail.text)] == []
    return progress


class _Audit:
    def __init__(self, home, language):
        self._home, self._language = home, language
        self._renderer = None
        self.mails = {}
        self.duties_seen = 0

    def tick(self, home, now):
        faults = tick(home, now)
        new = {path: (now, Mail(path.read_bytes())) for path in home.glob("mail/sent/new/*") if path not in self.mails}
        assert max(Counter(mail.to for _, mail in new.values()).values(), default=0) <= 1
        self.mails |= new
        with open_locked(home, now) as club:
            referee = Referee(club, campaign_named(demo.NAME))
            self._renderer = self._renderer or Renderer(None, referee.game, self._language, club.settings.timezone)
            for row, wait in open_deadlines(referee):
                self._check(referee, row, wait)
        return faults

    def _check(self, referee, row, wait):
        show = self._renderer.wording(referee.game.names(referee.state)).show
        for seat in filter(lambda seat: seat.player, referee.seats):
            to_them = [(at, mail) for at, mail in self.mails.values() if mail.to == seat.addresses[0]]
            texts = [mail.text for at, mail in to_them if at >= row.opened_at]
            if seat.player in wait.owed_by:
                self.duties_seen += 1
                duty = show(row.due, "date"), show(to_jsonable_python(wait.what))
                assert texts and all(words in texts[-1] for words in duty), (seat.player, duty, texts[-1:])
            elif row.early_at:
                # Told of the very time, or of one before which it could not close.
                times = {referee.calendar.deadline(referee.settings.deadlines.early, at) for at, _ in to_them}
                told = [show(time, "date") for time in times if row.opened_at < time <= row.early_at]
                assert any(time in text for time in told for text in texts), (seat.player, told, texts)
