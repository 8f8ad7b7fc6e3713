"""Questions about what INFO knows and no order can name, such as an event, a rule or a far place."""

from collections.abc import Sequence

from pbm.engine.protocol import GM
from pbm.engine.sentences.situation import Understanding
from pbm.store.models import Seat
from pbm.worker.campaign.info_lookup import MOST_QUESTIONS, after_question_words
from pbm.worker.campaign.referee import Referee
from pbm.worker.runtime.shared_words import is_shared


def look_up_questions(referee: Referee, seat: Seat, lines: Sequence[str], found: Understanding) -> list[str]:
    """Adds them to what was `found`. Returns the lines that a pattern took for INFO, and that say more than a name."""
    vocabulary = referee.grammar(seat.player).vocabulary
    taken_for = {one.line: one.word for one in found.questions}
    asking = [
        (at, line)
        for at, line in enumerate(lines)
        if taken_for.get(line) in ("INFO", "HELP")
        or (at not in found.used_lines and after_question_words(vocabulary, line))
    ]
    if not (asking and is_shared("INFO", gm=seat.player is GM, game=referee.game)):
        return []
    topics, loose = referee.topics(seat.player), []
    for at, line in asking[:MOST_QUESTIONS]:
        about = topics.asked_about(line)
        if taken_for.get(line) == "INFO":
            loose += [] if about else [line]
        elif about:
            found.questions = [one for one in found.questions if one.line != line]
            found.questions.append(topics.as_order("INFO", about[0]))
            found.used_lines.add(at)
    return loose
