"""A club's own rules: house-rules.txt, and house-rules.LANGUAGE.txt for the readers of one language."""

from pathlib import Path

from pbm.club.fields import LANGUAGES
from pbm.club.text_files import read_text
from pbm.engine.notes import CommandError, Fault, note

HOUSE_RULES_FILE = "house-rules.txt"
_MOST_CHARACTERS = 6000


def read_house_rules(folder: Path, label: str, language: str) -> dict[str, list[str]]:
    """The lines for each language. One with no file of its own gets the general file, or else any."""
    names = {code: HOUSE_RULES_FILE.replace(".", f".{code}.") for code in LANGUAGES}
    general = _lines(folder, label, HOUSE_RULES_FILE, language)
    own = {code: _lines(folder, label, name, code) for code, name in names.items()}
    general = general or own[language] or next(filter(None, own.values()), [])
    return {code: lines or general for code, lines in own.items()} if general else {}


def _lines(folder: Path, label: str, name: str, language: str) -> list[str]:
    if not (folder / name).is_file():
        return []
    text = read_text(folder / name, f"{label}/{name}", language)
    if len(text) > _MOST_CHARACTERS:
        raise CommandError(Fault(file=f"{label}/{name}", what=note("house_rules_too_long", most=_MOST_CHARACTERS)))
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]
