"""`pbm guide`: the players' guide, for the GM to hand out."""

from pathlib import Path

from pbm.club.campaign import campaign_names, read_campaign
from pbm.club.campaign_settings import CampaignSettings
from pbm.club.fields import LANGUAGES
from pbm.engine.dice import Dice
from pbm.engine.notes import CommandError, note
from pbm.engine.protocol import Names
from pbm.engine.registry import load_game
from pbm.store.models import Campaign
from pbm.worker.campaign.referee import Referee
from pbm.worker.commands.check import check_pdf_libraries
from pbm.worker.outbound.players_guide import players_guide
from pbm.worker.runtime.open_club import OUTPUTS, Club, open_readonly
from pbm.worker.runtime.renderer import Renderer


def print_guide(home: Path, name: str, language: str = "") -> Path:
    if language and language not in LANGUAGES:
        raise CommandError(note("guide_language_wrong", language=language, choices=LANGUAGES))
    check_pdf_libraries()
    from pbm.render import pdf

    with open_readonly(home) as club:
        name = name or _only_campaign(home)
        settings, names = _in_force(club, name)
    game, usual = load_game(settings.game), settings.language or club.settings.language
    guide = players_guide(club.settings, settings, game, turn=0)
    renderer = Renderer(home, game, language or usual, club.settings.timezone)
    page = renderer.page(guide.template, {"campaign": name, "names": names, "view": guide.view})
    path = home / OUTPUTS / name / ("guide.pdf" if language in ("", usual) else f"guide.{language}.pdf")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pdf.make_pdf(page, renderer.folders))
    return path


def _only_campaign(home: Path) -> str:
    names = campaign_names(home)
    if len(names) != 1:
        raise CommandError(
            note("guide_needs_name", name=names[0]) if names else note("no_campaign_folder", name="NAME")
        )
    return names[0]


def _in_force(club: Club, name: str) -> tuple[CampaignSettings, Names]:
    """Once a campaign has started, its files count only from a RELOAD."""
    if campaign := Campaign.get_or_none(Campaign.name == name):
        referee = Referee(club, campaign)
        return referee.settings, referee.game.names(referee.state)
    files = read_campaign(club.home, name, club.settings)
    game = load_game(files.settings.game)
    return files.settings, game.names(game.start(files.for_the_game, Dice.stand_in()).state)
