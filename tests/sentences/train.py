"""Fits mailbox_rules/sentence_weights.json to the labelled mails in training/. `make weights` runs it."""

import gc
import json
import re
from collections import defaultdict
from unittest.mock import patch

import numpy

from pbm.club.sentences import WEIGHTS, load_weights
from pbm.engine.sentences import reader
from pbm.engine.sentences.scanning import Scan
from pbm.engine.sentences.weighing import ANY, PASSAGE
from pbm.engine.text import folded_words
from tests.sentences.fitting import Example, fit
from tests.support import sentence_sets
from tests.support.harness import Club

# Other ways to write a labelled order, in the situations of tests/support/situations.py.
SAME = {
    r"^CHOOSE .*(WS|BS)$": r"CHOOSE \1",
    r"^SELL shards$": "SELL 3 shards",
    r"^OUT all (The Lads|Spadaccini|Miecznicy)": r"OUT 3 \1",
    r"^OUT all": "OUT 2",
    r"^(TIE|ANNUL).*": r"\1",
    r"^(HERO|GROUP)(.*):.*": r"\1\2",
    r"^EXTEND 1 weeks?": "EXTEND 7 days",
    r"^EXTEND 2 weeks": "EXTEND 14 days",
    r"^(DEADLINE \S+) .*": r"\1",
    r"^MEET (\d\d)/(\d\d)/(\d+)": r"MEET \3-\2-\1",
    r"^MOVE south-?east": "MOVE D4",
    r"^MOVE south-?west": "MOVE D3",
    r"^MOVE north-?west": "MOVE B3",
    r"^MOVE north-?east": "MOVE B4",
    r"^EXTEND 24 hours": "EXTEND 1 day",
    r"^EXTEND 48 hours": "EXTEND 2 days",
    r"^MOVE east": "MOVE C5",
    r"^MOVE west": "MOVE C3",
    r"\+": "plus ",
    r" -": " minus ",
    r"shard$": "shards",
    r" days?$": "",
}
LISTS = ("OUT", "KILLS", "LOOT", "BUY")


def plain(line):
    for pattern, instead in SAME.items():
        line = re.sub(pattern, instead, line)
    return tuple(word for word in folded_words(line) if word not in ("1", "the", "mercenary", "i", "gli", "le"))


def labelled(mail):
    for line in mail["orders"]:
        word, _, rest = line.partition(" ")
        yield from (plain(f"{word} {part.strip()}") for part in (rest.split(",") if word in LISTS else [rest]))


def known_in(club, situation, language):
    """What the worker gives the reader there."""
    with patch.object(reader, "read_sentences", wraps=reader.read_sentences) as watched:
        list(sentence_sets.read(club, situation, language, [{"text": "Some words that are no order"}]))
    _, lexicons, _, known = watched.call_args.args
    return lexicons, known


def examples_of(mail, lexicons, known, kinds, numbers):
    """`numbers` gives each feature one."""
    wanted, scan = set(labelled(mail)), Scan(mail["text"].splitlines(), lexicons, known)
    proposals = reader.proposals_in(scan, kinds, known)

    def numbered(features):
        return numpy.array([numbers[feature] for feature in sorted(features)], numpy.int32)

    passages = {one.passage: numbered(one.passage.features) for one in proposals}
    for one in proposals:
        meant = next((line for line in map(plain, one.lines) if line in wanted), None)
        label = meant and (id(mail), meant)
        yield Example(one.kind, numbered(one.features), passages[one.passage], label, one.is_plain, bool(wanted))


def test_fit_the_weights(tmp_path, html_for_pdf, quiet_dice):
    """Run by pytest for the fixtures that the situations need."""
    sets = sentence_sets.training_mails()
    # A new kind of order has no weights yet, and so is known by its word.
    words = {line.split()[0] for mails in sets.values() for mail in mails for line in mail["orders"]}
    kinds = words | load_weights().keys()
    examples, numbers = [], defaultdict(lambda: len(numbers))
    # Nothing here is garbage until the end.
    gc.disable()
    for (situation, language), mails in sets.items():
        known = known_in(Club(tmp_path / situation / language), situation, language)
        examples += (one for mail in mails for one in examples_of(mail, *known, kinds, numbers))
    weights = fit(examples, list(numbers))
    assert {"DESTINATION", "WINNER me", ANY, PASSAGE} <= weights.keys()
    WEIGHTS.write_text(json.dumps(weights, indent=0, sort_keys=True, ensure_ascii=False) + "\n", encoding="utf-8")
