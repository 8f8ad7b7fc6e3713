"""A club's own rules, from the text file to the printed pages."""

import pytest

from pbm.club.house_rules import read_house_rules
from pbm.engine.notes import CommandError
from tests.support.documents import text_of
from tests.support.harness import NAME


def test_a_language_with_no_file_of_its_own_gets_the_general_one(tmp_path):
    (tmp_path / "house-rules.txt").write_bytes("No slings.\r\n\r\nPerché sì.".encode("utf-8-sig"))
    (tmp_path / "house-rules.pl.txt").write_text("Bez proc.", encoding="utf-8")
    general = ["No slings.", "Perché sì."]
    assert read_house_rules(tmp_path, "c", "en") == {"en": general, "it": general, "pl": ["Bez proc."]}


def test_a_file_too_long_to_print_is_refused(tmp_path):
    (tmp_path / "house-rules.txt").write_text("x" * 6001)
    with pytest.raises(CommandError):
        read_house_rules(tmp_path, "c", "en")


def test_the_rules_are_in_the_guide_and_on_the_battle_sheet(club):
    club.write(f"campaigns/{NAME}/house-rules.txt", "Slings cost double")
    paper = {"type": "skaven", "gold": 0, "rating": 100}
    club.start([{"name": "Ada", "start": "A1", **paper}, {"name": "Ben", "start": "A2", **paper}], game="territories")
    club.ask("Ada", "MOVE A2")
    club.ask("Ben", "STAY")
    club.do("RESOLVE")
    club.tick()
    files = [item for mail in club.sent() for item in mail.files.items() if item[0].endswith(".pdf")]
    assert {name.split("-")[0].split(".")[0] for name, pdf in files if "Slings cost" in text_of(pdf)} == {
        "guide",
        "battle",
    }
