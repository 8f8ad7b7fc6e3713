"""Scores the sentence reader on the model-written, model-labelled mails in tests/sentences/."""

import json
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from pbm.club.dates import parse_last_day, parse_moment
from pbm.engine.parsing.order_text import ParsedOrders, parse_orders
from pbm.engine.protocol import Orders, Refusal
from pbm.engine.text import folded_words
from pbm.worker.inbound.inbound_mail import InboundMail
from pbm.worker.inbound.order_rules import OrderMail
from pbm.worker.orders.grouping import groups_in
from pbm.worker.runtime.open_club import open_readonly
from pbm.worker.runtime.shared_words import QUESTIONS, is_shared
from tests.support.paths import CHECKOUT
from tests.support.situations import bring_about

SETS = CHECKOUT / "tests" / "sentences"


@dataclass
class Score:
    """`counts` has orders, right, others, silent and wrongly_acted."""

    counts: Counter = field(default_factory=Counter)
    misses: list = field(default_factory=list)
    seconds: list = field(default_factory=list)


def mails_by_situation(path):
    found = defaultdict(list)
    for mail in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        found[mail["situation"], mail["language"]].append(mail)
    return found


def training_mails():
    """Each file is named SITUATION.LANGUAGE.txt, and each line of it is `text => ORDER; ORDER`."""
    found = defaultdict(list)
    for path in sorted((SETS / "training").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            text, _, orders = line.rpartition(" =>")
            mail = {"text": text.replace("\\n", "\n"), "orders": [one.strip() for one in orders.split(";") if one]}
            found[tuple(path.stem.split("."))].append(mail)
    return found


def read(club, situation, language, mails, seconds=None):
    """Yields each mail with its campaign, its writer and what was read in it."""
    who = bring_about(club, situation, language)
    with open_readonly(club.home) as worker:
        worker.now = club.now
        for mail in mails:
            inbound = InboundMail(worker, club.letter(who, mail["text"]))
            (extracted,) = inbound.extractions
            referee = inbound.referee(extracted.seat.campaign_id)
            began = time.process_time()
            sentences = OrderMail(referee, inbound, extracted, club.now).sentences
            if seconds is not None:
                seconds.append(time.process_time() - began)
            yield mail, referee, extracted.seat.player, sentences


def score(club, situation, language, mails, total):
    for mail, referee, player, sentences in read(club, situation, language, mails, total.seconds):
        _judge(referee, player, mail, sentences, total)


def _judge(referee, player, mail, sentences, total):
    groups = groups_in(referee.game, player, sentences.orders)
    exact = [one for group in groups if not group.problems for one in group.orders if one.word not in QUESTIONS]
    exact = exact if effect(referee, player, exact) else []
    labelled = parse_orders("\n".join(mail["orders"]), referee.grammar(player)).orders
    first = list(sentences.readings[0]) if sentences.readings else []
    if not any(one.word == "ACTION" for one in labelled) and len(sentences.readings) > 1:
        # For a place with no action, it is right to offer each action there.
        first = [one for one in first if one.word != "ACTION"]
    wanted, found = effect(referee, player, labelled), effect(referee, player, [*exact, *first])
    is_right = wanted == found if mail["orders"] else not first and not exact
    if labelled and not wanted:
        is_right = any(set(map(str, labelled)) <= set(map(str, reading)) for reading, _ in sentences.refused)
    # An exact order is wrong unless it is a part of what was meant.
    rest = [one for one in labelled if one.word not in {given.word for given in exact}]
    acted_wrongly = bool(exact) and not is_right and effect(referee, player, [*exact, *rest]) != wanted
    total.counts.update({"orders" if mail["orders"] else "others": 1, "wrongly_acted": acted_wrongly})
    total.counts["right" if mail["orders"] else "silent"] += is_right
    if not is_right:
        refused = [([str(one) for one in reading], refusal.why.kind) for reading, refusal in sentences.refused]
        readings = [[str(one) for one in reading] for reading in sentences.readings]
        total.misses.append(
            {**mail, "exact": [*map(str, exact)], "read": readings, "refused": refused, "legal": bool(wanted)}
        )


def effect(referee, player, orders):
    """Orders that leave the same state are the same, however they are written. None, if they are refused."""
    state, shared, today = referee.state, set(), referee.club.now.date()
    for group in groups_in(referee.game, player, ParsedOrders(orders=list(orders))):
        first = group.orders[0]
        if is_shared(first.word, gm=player is None, game=referee.game):
            is_timed = first.word in ("AWAY", "DEADLINE", "EXTEND")
            values = parse_last_day(first.values[-1], today) if is_timed else first.values
            if first.word == "MEET":
                values = parse_moment(first.values[-1], referee.club.now, referee.club.zone)
            shared.add((first.word, values))
            continue
        step = referee.dry_run(state, Orders(player, group.orders, confirmed=True))
        if isinstance(step, Refusal):
            return None
        state = step.state
    return _plain(state.model_dump(mode="json")), shared


def _plain(value):
    """Without the lines as they were typed, the log, a count of one, and the order, case and articles of names."""
    if isinstance(value, dict):
        kept = {
            key: _plain(one)
            for key, one in value.items()
            if key not in ("line", "lines", "log", "worded", "guessed", "ordered", "shopped")
        }
        return json.dumps(kept, sort_keys=True, default=str)
    if isinstance(value, list):
        return sorted(str(_plain(one)) for one in value if one != "1")
    return (
        [word for word in folded_words(value) if word not in ("the", "i", "le", "1")]
        if isinstance(value, str)
        else value
    )
