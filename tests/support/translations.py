"""The shipped translations, for tests of a language's grammar and terms."""

import re
from functools import cache

from pbm import shipped
from scripts.translations import merged, template_folders

# The placeholders that hold players' names.
PLAYER = r"\{(?:players?|reader|rival|owner|captor|collector|winners?|loser|foes|invaders|traitors|current)\}"
# The phrases whose `name` may be a group's, such as "Strzelcy" or "I Ragazzi".
ABOUT_ANY_MEMBER = {
    *("ask_stat", "did_not_fight", "no_injury_roll", "injury_not_out", "given", "goes_to", "gear_is_fixed"),
    *("carries_too_many", "carries_nothing", "too_bulky", "not_on_list", "not_on_list_but", "not_at_founding"),
    *("never_uses", "mutation_not_for", "must_have_one", "must_have_kit", "over_maximum", "veteran_at_start"),
}


@cache
def _catalogues(language):
    return {folder.name: merged(folder, language) for folder in template_folders(shipped.TEMPLATES)}


def matching(language, pattern, folder=None, phrases=None):
    """The translations that have the pattern: of all messages, or of one folder's, or of some phrases."""
    messages = [one for name, found in _catalogues(language).items() if folder in (None, name) for one in found]
    if phrases:
        messages = [one for one in messages if phrases & set(", ".join(one.auto_comments).split(", "))]
        assert len(messages) == len(phrases)
    assert messages
    forms = [[one.string] if isinstance(one.string, str) else one.string for one in messages if one.id]
    return [text for texts in forms for text in texts if re.search(pattern, text)]
