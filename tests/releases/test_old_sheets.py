"""The rosters and battle sheets that earlier versions stored can still be printed."""

import json
import sqlite3
import zipfile
from contextlib import closing
from html import unescape
from pathlib import Path

import pytest

from pbm.engine.registry import load_game
from pbm.worker.runtime.renderer import Renderer

SHEETS = """SELECT game, template, document.language, context FROM document JOIN campaign ON campaign.id = campaign_id
WHERE template IN ('pdf/roster.html', 'pdf/battle.html')"""


@pytest.mark.parametrize("name", ["release-1", "schema-1"])
def test_each_names_its_warriors(name, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name(f"{name}.zip")) as club:
        database = club.extract(
            next(file for file in club.namelist() if file.endswith((".db", ".sqlite", ".sqlite3"))), tmp_path
        )
    with closing(sqlite3.connect(database)) as connection:
        stored = connection.execute(SHEETS).fetchall()
    renderers = {(game, language): None for game, _, language, _ in stored}
    renderers = {(game, language): Renderer(None, load_game(game), language) for game, language in renderers}
    checked = set()
    for game, template, language, text in stored:
        context = json.loads(text)
        page = renderers[game, language].page(template, context)
        view = context["view"]
        if template == "pdf/roster.html":
            show = renderers[game, language].wording_for(context).show
            assert all(show(what) in unescape(page) for what in view["band"]["log"])
        for roster in filter(None, view.get("rosters", {"": view.get("roster")}).values()):
            assert all(member["name"] in unescape(page) for member in roster["members"])
            checked.add(template)
    assert "pdf/roster.html" in checked
