"""The English messages of a template folder, as its catalogues must list them."""

import re
import tomllib

from jinja2 import Environment, nodes


def english_messages(folder):
    """By catalogue: one for each file of phrases and each folder of templates."""
    found = {path.stem: _phrases(path) for path in sorted(folder.glob("phrases/*.toml"))}
    for part in ("mail", "pdf", "guide", "files"):
        templates = [path for path in sorted(folder.glob(f"{part}/*")) if path.suffix != ".css"]
        found.setdefault(part, []).extend(text for path in templates for text in _marked(path))
    worded = {name: [text for text in dict.fromkeys(texts) if _has_words(text)] for name, texts in found.items()}
    return {name: texts for name, texts in worded.items() if texts}


def _phrases(path):
    """Strings, and (singular, plural) pairs."""
    phrases = tomllib.loads(path.read_text(encoding="utf-8")).values()
    return [phrase if isinstance(phrase, str) else tuple(phrase) for phrase in phrases]


def _marked(path):
    calls = Environment().parse(path.read_text(encoding="utf-8")).find_all(nodes.Call)
    return [call.args[0].value for call in calls if getattr(call.node, "name", "") == "_"]


def _has_words(text):
    return re.search("[A-Za-z“]", re.sub(r"\{.*?\}", "", "".join(text)))
