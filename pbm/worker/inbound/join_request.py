"""Recognises a newcomer's JOIN or plain request, in a mailbox that also gets people joining the club itself."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pbm.club.campaign import is_player_name
from pbm.club.fields import LANGUAGES, is_address
from pbm.engine.parsing.vocabulary import Vocabulary
from pbm.engine.protocol import FINISHED
from pbm.engine.registry import load_game
from pbm.engine.text import FoldedWords, folded_words, tokens
from pbm.mail.parsing.parsed_mail import ParsedMail
from pbm.store.models import Campaign, Seat
from pbm.store.sql import run
from pbm.worker.runtime.open_club import Club

_OPENING_LINES = 4
_MOST_NAME_WORDS = 3
_LONGEST_REQUEST = 2000


@dataclass(frozen=True)
class JoinRequest:
    campaign: Campaign
    name: str
    language: str
    is_early: bool = False
    """Whether it is for a campaign that has not been started; `campaign` is then only the latest."""


def find_join_request(club: Club, parsed: ParsedMail, own_seats: Sequence[Seat]) -> JoinRequest | None:
    """It is for the campaign that it names, else one that its sender is in, else the latest."""
    latest = run("SELECT game FROM campaign ORDER BY phase = ?, id DESC LIMIT 1", FINISHED).fetchall()
    if not latest:
        return None
    game = load_game(latest[0][0])
    vocabulary = club.vocabulary(game)
    opening = [line for line in parsed.text.splitlines() if line.strip()][:_OPENING_LINES]
    asked_in = None if own_seats else _language_of_request(f"{parsed.subject} {parsed.text}", vocabulary)
    has_word = any(folded_words(line)[:1] in vocabulary.spellings("JOIN") for line in [*opening, parsed.subject])
    if not (has_word or asked_in) or not is_address(parsed.sender):
        return None
    started = Campaign.where("1 ORDER BY id DESC")
    running = [campaign for campaign in started if campaign.phase != FINISHED]
    prepared = {path.parent.name for path in club.home.glob("campaigns/*/campaign.toml")}
    unstarted = prepared - {campaign.name for campaign in started}
    campaigns = [*(campaign.name for campaign in running), *unstarted]
    keywords = {text for spec in game.orders for text in vocabulary.spellings(spec.word)}
    if found := _join_line(parsed, opening, campaigns, keywords, vocabulary):
        line, name = found
        spoken = (
            code for code in LANGUAGES if folded_words(vocabulary.keyword("JOIN", code)) == folded_words(line)[:1]
        )
        language = next(spoken, None)
    elif asked_in and _named(campaigns, parsed.subject):
        line, name, language = "", "", asked_in
    else:
        return None
    named = _named(campaigns, f"{parsed.subject} {line}")
    seated = {seat.campaign_id for seat in own_seats if seat.player}
    is_early = not running or bool(named and named <= unstarted)
    campaign = min(running or started, key=lambda one: (one.name not in named, one.id not in seated))
    if (campaign.id in seated and not is_early) or (is_early and not unstarted):
        return None
    names = (name, parsed.sender_name, parsed.sender.partition("@")[0][:20].title(), "Player")
    return JoinRequest(
        campaign, next(filter(is_player_name, map(_plain, names))), language or campaign.language, is_early
    )


def _named(campaigns: Iterable[str], text: str) -> set[str]:
    words = set(folded_words(text))
    return {name for name in campaigns if set(folded_words(name)) <= words}


def _language_of_request(text: str, vocabulary: Vocabulary) -> str | None:
    """That of a phrase such as "can I join", if the text has one."""
    words = f" {' '.join(folded_words(text[:_LONGEST_REQUEST]))} "
    return next((code for phrase, code in vocabulary.asks_to_join.items() if f" {' '.join(phrase)} " in words), None)


def _join_line(
    parsed: ParsedMail, opening: list[str], campaigns: list[str], keywords: set[FoldedWords], vocabulary: Vocabulary
) -> tuple[str, str] | None:
    """The line that says JOIN, and the name in it. People also sign up for the club's courses and membership."""
    names_campaign = bool(_named(campaigns, f"{parsed.subject} {parsed.text}"))
    led_by_keyword = [line for line in opening if folded_words(line)[:1] in keywords]
    about_the_game = names_campaign or any(line.split()[0].isupper() for line in led_by_keyword)
    writer = set(folded_words(f"{parsed.sender_name} {parsed.sender.partition('@')[0]}"))
    for line in [*opening, *([parsed.subject] if about_the_game or not opening else [])]:
        bare = line[:200]
        for campaign in campaigns:
            bare = re.sub(rf"\b{re.escape(campaign)}\b", "", bare, flags=re.IGNORECASE)
        if (name := _name_after_join(bare, vocabulary)) is None:
            continue
        said = set(folded_words(name))
        rest = set(folded_words(parsed.text)) - {
            *folded_words(line),
            *writer,
            *vocabulary.courtesies,
            *vocabulary.fillers,
        }
        is_emphatic = bare.split()[0].isupper() or name.lstrip().startswith(":")
        is_all_it_says = not (rest or parsed.unopened) and (bool(opening) or name.istitle())
        if not said or is_emphatic or about_the_game or led_by_keyword or is_all_it_says or said & writer:
            return line, name
    return None


def _name_after_join(line: str, vocabulary: Vocabulary) -> str | None:
    """The word alone, or with just a name; not "Iscrizione: 20 euro", nor "join us"."""
    words = tokens(line)
    if not words or (words[0].text,) not in vocabulary.spellings("JOIN") or "?" in line:
        return None
    is_name = all(word.text.isalpha() and word.text not in vocabulary.fillers for word in words[1:])
    # A small word such as "us" or "me" is no name.
    is_name &= not any(len(word.text) < 3 and line[word.start].islower() for word in words[1:2])
    return line[words[0].end :] if is_name and len(words) <= 1 + _MOST_NAME_WORDS else None


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[\w'’-]+", name.partition("@")[0]))
