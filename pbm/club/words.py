"""Order words and names, from the club's, the game's and the shared word files."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from pbm import shipped
from pbm.club.fields import LANGUAGES
from pbm.club.toml_files import TomlFile
from pbm.engine.parsing.vocabulary import Vocabulary, WordFile
from pbm.engine.protocol import Game


def layers(overrides: Path | None, game_name: str, game_folders: Sequence[Path], shared: Path) -> list[Path]:
    """Folders in the order that they override each other: the club's, the game's, the shared one."""
    club = [overrides / game_name, overrides] if overrides and game_name else [overrides]
    return [folder for folder in (*club, *game_folders, shared) if folder and folder.is_dir()]


def word_folders(home: Path | None, game: Game[Any] | None) -> list[Path]:
    overrides = home / "mailbox_rules" if home else None
    own = [game.words, *game.common_words] if game else []
    return layers(overrides, game.name if game else "", own, shipped.MAILBOX_RULES)


def load_vocabulary(home: Path | None, game: Game[Any] | None) -> Vocabulary:
    folders = word_folders(home, game)
    return Vocabulary(
        {
            language: [
                _read_words(path, path.stat().st_mtime_ns)
                for folder in folders
                if (path := folder / f"words.{language}.toml").is_file()
            ]
            for language in LANGUAGES
        }
    )


@lru_cache(maxsize=64)
def _read_words(path: Path, changed_at: int) -> WordFile:
    return TomlFile(path, str(path)).validated(WordFile)
