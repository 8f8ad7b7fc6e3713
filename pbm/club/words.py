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
from pbm.engine.shared_word_clashes import LATER_WORDS, taken_by
from pbm.engine.text import FoldedWords, folded_words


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
    files = {
        language: [
            _read_words(path, path.stat().st_mtime_ns)
            for folder in folders
            if (path := folder / f"words.{language}.toml").is_file()
        ]
        for language in LANGUAGES
    }
    if game:
        whole, taken = Vocabulary(files), taken_by(game.orders)
        own = {text for spec in game.orders for text in whole.spellings(spec.word)}
        files = {language: [*over, _giving_way(shared, taken, own)] for language, (*over, shared) in files.items()}
    return Vocabulary(files)


def _giving_way(shared: WordFile, taken: set[str], spellings: set[FoldedWords]) -> WordFile:
    """Without what it says of a later word, where the game has that word or that spelling."""
    words = {word: texts for word, texts in shared.words.items() if word not in taken}
    alone = {
        text: meant
        for text, meant in shared.alone.items()
        if meant.split()[0] not in LATER_WORDS or folded_words(text) not in spellings
    }
    return shared.model_copy(update={"words": words, "alone": alone})


@lru_cache(maxsize=64)
def _read_words(path: Path, changed_at: int) -> WordFile:
    return TomlFile(path, str(path)).validated(WordFile)
