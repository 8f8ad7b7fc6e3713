"""Jinja templates, filled in one language."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from pbm.engine.orders import order
from pbm.engine.text import without_invisible
from pbm.render import maps
from pbm.render.chart import draw_chart
from pbm.render.columns import in_columns
from pbm.render.mail_lines import FILTERS, PLACES, Line, lines_of
from pbm.render.wording import Wording

# Today's name, and the one that clubs' copies and queued mail may still have. Either name finds either file.
_RENAMED = (
    ("mail/html_part.html", "mail/twin.html"),
    ("mail/chronicle_attached.txt", "mail/keepsake.txt"),
    ("pdf/gm_appendix.html", "pdf/desk.html"),
    ("pdf/mordheim.html", "pdf/papers.html"),
    ("pdf/mordheim.css", "pdf/papers.css"),
)


class _OverrideLoader(FileSystemLoader):
    """Jinja watches only the file that it loaded, and would miss an override that is added while `pbm run` runs."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        names = next((names for names in _RENAMED if template in names), (template,))
        paths = (Path(folder, name) for folder in self.searchpath for name in names)
        above = list(takewhile(lambda path: not path.is_file(), paths))
        source, file, is_unchanged = super().get_source(environment, names[len(above) % len(names)])
        return source, file, lambda: is_unchanged() and not any(path.is_file() for path in above)


@lru_cache(maxsize=32)
def environment(folders: tuple[Path, ...]) -> Environment:
    """`folders` are template folders, the overriding one first."""
    found = Environment(
        loader=_OverrideLoader(folders, encoding="utf-8-sig"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    found.filters.update(FILTERS)
    found.globals.update(PLACES)
    return found


def render_page(folders: Sequence[Path], wording: Wording, template: str, context: Mapping[str, Any]) -> str:
    return _joined(_output(folders, wording, template, context))


def render_mail(
    folders: Sequence[Path], wording: Wording, template: str, context: Mapping[str, Any]
) -> tuple[str, list[Line]]:
    """The plain text, and the same lines for the HTML part."""
    output = list(_output(folders, wording, template, context))
    return _joined(output), list(lines_of(output))


def _output(folders: Sequence[Path], wording: Wording, template: str, context: Mapping[str, Any]) -> Iterator[str]:
    def draw_map(view: Mapping[str, Any], domain: str, linked: bool = False) -> Markup:
        names = {section["id"]: wording.name(domain, section["id"]) for section in view["sections"]}
        artwork = [path for folder in folders for path in sorted(folder.glob("maps/*.json"))]
        own = [maps.Picture.model_validate(picture)] if (picture := context.get("picture")) else []
        draw = maps.draw_linked_map if linked else maps.draw_map
        return Markup(draw(maps.unplayed(view) if context.get("preview") else view, names, [*own, *artwork]))

    helpers = {
        "_": wording.gettext,
        "optional_phrase": wording.say_if_known,
        "unfilled_phrase": wording.unfilled,
        "show": wording.show,
        "name": wording.name,
        "spell": lambda word, *values: wording.spell(order(word, *values)),
        "language": wording.language,
        "draw_map": draw_map,
        "chart": lambda turns, **size: Markup(draw_chart(turns, **size)),
        "in_columns": in_columns,
        "emblem": lambda index: Markup(maps.emblem_svg(index)),
        "map_key": lambda kind: Markup(maps.key_svg(kind)),
        "warband_key": lambda entries: Markup(maps.warband_key_svg(entries)),
    }
    return environment(tuple(folders)).get_template(template).generate({**context, **helpers})


def _joined(output: Iterable[str]) -> str:
    # A name that was stored with such marks must not turn pbm's own words around.
    return re.sub(r"\n\n\n+", "\n\n", without_invisible("".join(output))).strip() + "\n"
