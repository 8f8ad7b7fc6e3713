"""The English messages of a template folder, as its catalogues must list them."""

import re
import tomllib

from jinja2 import Environment, nodes


def english_messages(folder):
    """Strings, and (singular, plural) pairs. Those that are only placeholders need no translation."""
    found = []
    for path in sorted(folder.glob("phrases/*.toml")):
        phrases = tomllib.loads(path.read_text(encoding="utf-8")).values()
        found += [phrase if isinstance(phrase, str) else tuple(phrase) for phrase in phrases]
    for path in sorted(path for part in ("mail", "pdf", "files") for path in folder.glob(f"{part}/*")):
        if path.suffix != ".css":
            calls = Environment().parse(path.read_text(encoding="utf-8")).find_all(nodes.Call)
            found += [call.args[0].value for call in calls if getattr(call.node, "name", "") == "_"]
    return [text for text in dict.fromkeys(found) if re.search("[A-Za-z“]", re.sub(r"\{.*?\}", "", "".join(text)))]
