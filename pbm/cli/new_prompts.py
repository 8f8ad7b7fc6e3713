"""`pbm new` at a terminal: asks for the game, the GM and the players, so that no file needs editing."""

import re
from functools import partial

from pbm.cli.init_prompts import address
from pbm.cli.output import Terminal
from pbm.cli.prompts import Question, ask
from pbm.club.campaign import is_player_name
from pbm.club.settings import read_settings
from pbm.engine.notes import CommandError, note
from pbm.engine.registry import default_game, game_names
from pbm.engine.text import folded_words
from pbm.mailboxes import mailbox_of
from pbm.worker.commands.scaffold import People, new_campaign_folder, write_campaign

_ADDRESS = re.compile(r"[^\s<>,;\"]*@[^\s<>,;\"]*")


def set_up_campaign(terminal: Terminal, name: str) -> None:
    club = read_settings(terminal.home).address
    new_campaign_folder(terminal.home, name)
    games = {game: note("as_written", text=game) for game in game_names()}
    game = ask(terminal, Question(note("ask_game"), default=default_game(), choices=games))
    gm = ask(terminal, Question(note("ask_gm"), partial(_personal, club=club)))
    players: dict[str, str] = {}
    terminal.say(note("hint_players"))
    check = partial(_checked_player, club=club, earlier=players)
    while line := ask(terminal, Question(note("ask_player", number=len(players) + 1), check, optional=True)):
        player, addresses = _player(line)
        players[player] = " ".join(addresses)
    folder = write_campaign(terminal.home, name, game, people=People(gm, players))
    terminal.say(note("campaign_answered" if players else "campaign_lacks_players", name=name, folder=str(folder)))


def _personal(typed: str, club: str) -> str:
    if mailbox_of(address(typed)) == mailbox_of(club):
        raise CommandError(note("address_is_the_clubs", address=club))
    return typed.lower()


def _player(line: str) -> tuple[str, list[str]]:
    """A name and its addresses, typed or pasted from a mail's header."""
    name = " ".join(re.sub(r"[<>,;\"]", " ", _ADDRESS.sub(" ", line)).split()).strip(" :-")
    return name, _ADDRESS.findall(line.lower())


def _checked_player(line: str, club: str, earlier: dict[str, str]) -> str:
    name, addresses = _player(line)
    # Text after an address is most likely the next player, whose mail would then go to this one.
    if not addresses or not is_player_name(name) or _player(line[line.index("@") :])[0]:
        raise CommandError(note("answer_not_a_player"))
    if folded_words(name) in map(folded_words, earlier):
        raise CommandError(note("answer_name_taken", name=name))
    for one in addresses:
        _personal(one, club)
    return line
