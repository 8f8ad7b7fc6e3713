"""Phrase ids and template contexts are for wording. The rules and the worker decide by typed fields.

These read the source, and see a comparison with an id that is written out or kept in a constant. They miss an id that
is computed, or that is a single word: such words are also the kinds of cards, lines and choices.
"""

import ast
import re
import tomllib
from fnmatch import fnmatch

from tests.support.paths import CHECKOUT

MODULES = {
    path.relative_to(CHECKOUT / "pbm").as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for path in (CHECKOUT / "pbm").rglob("*.py")
}
PHRASE_IDS = {
    key for path in CHECKOUT.glob("templates/**/phrases/*.toml") for key in tomllib.loads(path.read_text("utf-8"))
}
STORIES = ("games/*/story/*.py", "games/*/views/story.py")
UPGRADES = {("store/upgrade_mail.py", "_metadata"), ("store/upgrade_mail.py", "_news"), ("games/ludus/game.py", "load")}


def compared_ids(module):
    """Each as (function, id), where it looks like a phrase id."""
    constants = {ast.unparse(node.targets[0]): node.value for node in module.body if isinstance(node, ast.Assign)}

    def texts(node):
        if isinstance(node, ast.Constant):
            return [node.value] if isinstance(node.value, str) else []
        if isinstance(node, ast.Name):
            return texts(constants[node.id]) if node.id in constants else []
        if isinstance(node, ast.Subscript | ast.Attribute):
            return []
        children = node.keys if isinstance(node, ast.Dict) else ast.iter_child_nodes(node)
        return [text for child in children if child for text in texts(child)]

    for function in (node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)):
        for node in (node for node in ast.walk(function) if isinstance(node, ast.Compare | ast.MatchValue)):
            yield from ((function.name, text) for text in texts(node) if re.fullmatch("[a-z]+(_[a-z]+)+", text))


def is_story(name):
    return any(fnmatch(name, pattern) for pattern in STORIES)


def test_only_stories_and_upgrades_branch_on_a_phrase_id():
    found = {
        (name, function)
        for name, module in MODULES.items()
        for function, text in compared_ids(module)
        if text in PHRASE_IDS and not is_story(name)
    }
    assert found == UPGRADES


def test_each_log_entry_that_a_story_looks_for_is_a_phrase():
    wanted = {text for name, module in MODULES.items() if is_story(name) for _, text in compared_ids(module)}
    assert {"injury_rolled", "log_moves", "log_fights", "explores_home"} <= wanted
    assert wanted - PHRASE_IDS == set()


def test_a_stored_context_is_opened_only_to_make_another_or_to_fill_a_template():
    opening = {
        name
        for name, module in MODULES.items()
        if name.startswith(("worker/", "cli/"))
        and any(
            isinstance(node, ast.Attribute) and node.attr == "context" and isinstance(node.ctx, ast.Load)
            for node in ast.walk(module)
        )
    }
    assert opening == {
        "worker/compose/message.py",
        "worker/compose/past_turns.py",
        "worker/outbound/map_setting.py",
        "worker/outbound/merged_contexts.py",
        "worker/site/pages.py",
    }
