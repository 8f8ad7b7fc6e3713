"""The sentence files of the club, the game and pbm, compiled for each language."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy

from pbm import shipped
from pbm.club.fields import LANGUAGES
from pbm.club.toml_files import TomlFile
from pbm.club.words import word_folders
from pbm.engine.notes import CommandError, Fault, note
from pbm.engine.protocol import Game
from pbm.engine.sentences.lexicon import Lexicon, SentenceFile
from pbm.engine.sentences.network import Network

WEIGHTS = shipped.MAILBOX_RULES / "sentence_weights.npz"


@cache
def load_network() -> Network:
    with numpy.load(WEIGHTS) as arrays:
        return Network(arrays)


def load_lexicons(home: Path | None, game: Game[Any], first: str) -> list[Lexicon]:
    """That of the language `first` leads."""
    folders = word_folders(home, game)
    lexicons = []
    for language in sorted(LANGUAGES, key=lambda language: language != first):
        paths = (path for folder in folders if (path := folder / f"sentences.{language}.toml").is_file())
        lexicons.append(_lexicon(language, tuple((path, path.stat().st_mtime_ns) for path in paths)))
    return lexicons


@lru_cache(maxsize=32)
def _lexicon(language: str, files: tuple[tuple[Path, int], ...]) -> Lexicon:
    lexicon = Lexicon(language, [TomlFile(path, str(path)).validated(SentenceFile) for path, _ in files])
    try:
        _ = lexicon.rows
    except ValueError as error:
        raise CommandError(Fault(file=str(files[0][0]), what=note("file_unreadable", detail=str(error)))) from None
    return lexicon
