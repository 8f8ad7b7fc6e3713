"""The map that a campaign's files would give, with nobody on it."""

from pathlib import Path

from pbm.club.campaign import CampaignFiles
from pbm.engine.board import MAP_FILE
from pbm.engine.dice import Dice
from pbm.engine.notes import CommandError, Fault, note
from pbm.engine.protocol import GM
from pbm.engine.registry import load_game
from pbm.worker.runtime.incidents import describe_error
from pbm.worker.runtime.open_club import OUTPUTS, Club
from pbm.worker.runtime.renderer import Renderer


def preview_path(home: Path, name: str, files: CampaignFiles) -> Path | None:
    """None for a game that has no board."""
    return home / OUTPUTS / name / "map-preview.pdf" if MAP_FILE in load_game(files.settings.game).tables else None


def write_preview(club: Club, name: str, files: CampaignFiles, path: Path) -> None:
    from pbm.render import pdf

    game = load_game(files.settings.game)
    state = game.start(files.for_the_game, Dice.stand_in()).state
    renderer = Renderer(club.home, game, files.settings.language or club.settings.language, club.settings.timezone)
    context = {"campaign": name, "names": game.names(state), "preview": True}
    context |= {"paper": files.settings.map.paper, "picture": files.picture}
    try:
        for document in game.documents(state, GM, "map")[:1]:
            content = pdf.make_pdf(
                renderer.page(document.template, {**context, "view": document.view}), renderer.folders
            )
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    except Exception as error:
        # A club's template may fail, and Windows will not replace a file that is open in a viewer.
        raise CommandError(
            Fault(file=path.name, what=note("preview_failed", why=describe_error(club, error)))
        ) from error
