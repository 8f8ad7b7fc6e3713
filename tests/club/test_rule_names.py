"""A rule takes the names that a table takes."""

import pytest


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Łowcy Czarownic", "witch-hunters"),
        ("lowcy czarownik", "witch-hunters"),
        ("Zielonoskórzy", "greenskin"),
        ("Krasnoludy", "dwarf"),
        ("dwarf", "dwarf"),
        ("dwarf-treasure-hunters", "dwarf-treasure-hunters"),
        ("Orki", "Orki"),
    ],
)
def test_barred_alliances_takes_names_in_any_language(club, typed, meant):
    club.prepare(
        [{"name": "Ada"}, {"name": "Orki"}], f'[rules]\nbarred_alliances = [["{typed}", "Ada"]]', "territories"
    )
    assert club.files().setup.rules == {"barred_alliances": [[meant, "Ada"]]}
