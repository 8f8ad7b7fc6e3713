"""Recognises a newcomer's JOIN, in a mailbox that also gets people joining the club itself."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from email.header import decode_header, make_header
from email.utils import parseaddr

from pbm.club.campaign import is_player_name
from pbm.club.fields import LANGUAGES, is_address
from pbm.engine.parsing.vocabulary import Vocabulary
from pbm.engine.protocol import FINISHED
from pbm.engine.registry import load_game
from pbm.engine.text import folded_words, tokens
from pbm.mail.parsing.parsed_mail import ParsedMail
from pbm.store.models import Campaign, Seat
from pbm.store.sql import run
from pbm.worker.runtime.open_club import Club

_OPENING_LINES = 4
_MOST_NAME_WORDS = 3


@dataclass(frozen=True)
class JoinRequest:
    campaign: Campaign
    name: str
    language: str


def find_join_request(club: Club, parsed: ParsedMail, own_seats: Sequence[Seat]) -> JoinRequest | None:
    """It is for the campaign that it names, else one that its sender is in, else the latest."""
    latest = run("SELECT game FROM campaign WHERE phase != ? ORDER BY id DESC LIMIT 1", FINISHED).fetchall()
    if not latest or not is_address(parsed.sender):
        return None
    game = load_game(latest[0][0])
    vocabulary = club.vocabulary(game)
    opening = [line for line in parsed.text.splitlines() if line.strip()][:_OPENING_LINES]
    if not any(folded_words(line)[:1] in vocabulary.spellings("JOIN") for line in [*opening, parsed.subject]):
        return None
    running = Campaign.where("phase != ? ORDER BY id DESC", FINISHED)
    # In a subject, the word is as likely to be about a course or a membership.
    words = set(folded_words(f"{parsed.subject} {parsed.text}"))
    keywords = {text for spec in game.orders for text in vocabulary.spellings(spec.word)}
    about_the_game = (
        not opening
        or any(set(folded_words(campaign.name)) <= words for campaign in running)
        or any(line.split()[0].isupper() and folded_words(line)[:1] in keywords for line in opening)
    )
    for line in [*opening, *([parsed.subject] if about_the_game else [])]:
        if (name := _name_after_join(line, vocabulary)) is not None:
            break
    else:
        return None
    mentioned = set(folded_words(f"{parsed.subject} {line}"))
    seated = {seat.campaign_id for seat in own_seats if seat.player}
    campaign = min(running, key=lambda one: (not set(folded_words(one.name)) <= mentioned, one.id not in seated))
    if campaign.id in seated:
        return None
    name = re.sub(rf"\b{re.escape(campaign.name)}\b", "", name, flags=re.IGNORECASE).strip()
    names = (name, _display_name(parsed), parsed.sender.partition("@")[0][:20].title(), "Player")
    spoken = (code for code in LANGUAGES if folded_words(vocabulary.keyword("JOIN", code)) == folded_words(line)[:1])
    return JoinRequest(campaign, next(filter(is_player_name, map(_plain, names))), next(spoken, campaign.language))


def _name_after_join(line: str, vocabulary: Vocabulary) -> str | None:
    """The word alone, or in capitals or with a colon and then just a name; not "Iscrizione: 20 euro"."""
    words = tokens(line[:200])
    if not words or (words[0].text,) not in vocabulary.spellings("JOIN") or "?" in line:
        return None
    rest = line[words[0].end :]
    emphatic = line[words[0].start : words[0].end].isupper() or rest.lstrip().startswith(":")
    is_name = all(word.text.isalpha() and word.text not in vocabulary.fillers for word in words[1:])
    if len(words) == 1 or (emphatic and is_name and len(words) <= 1 + _MOST_NAME_WORDS):
        return rest
    return None


def _display_name(parsed: ParsedMail) -> str:
    try:
        return str(make_header(decode_header(parseaddr(parsed.headers["from"][0])[0])))
    except Exception:  # The standard library raises many kinds of error on a malformed header.
        return ""


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[\w'’-]+", name.partition("@")[0]))
