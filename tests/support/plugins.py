"""Installs a game's package for one test, as pip would."""

import sys
import tomllib
from contextlib import contextmanager

from pbm.engine.registry import GROUP, game_names, load_game


@contextmanager
def installed(package, folder, monkeypatch):
    """Writes into `folder` what pip would leave behind, from the package's own pyproject.toml."""
    project = tomllib.loads((package / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    games = project["entry-points"][GROUP]
    record = folder / "site" / "plugin-1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("\n".join([f"[{GROUP}]", *(f"{name} = {games[name]}" for name in games)]))
    monkeypatch.syspath_prepend(record.parent)
    monkeypatch.syspath_prepend(package)
    game_names.cache_clear()
    yield
    for target in games.values():
        sys.modules.pop(target.partition(":")[0], None)
    game_names.cache_clear()
    load_game.cache_clear()
