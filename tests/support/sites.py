"""A campaign's web site, as files."""

from pbm.worker.commands.site import publish_site
from tests.support.documents import on_one_line, visible
from tests.support.harness import NAME

ROSTER = "HERO Hans, Captain: sword\nHERO Otto, Champion: axe\nGROUP The Lads, 3 Warrior: spear"
WRITERS = [{"name": "Ada", "writer": "Kafka"}, {"name": "Ben", "writer": "Dante"}, {"name": "Cat", "writer": "Poe"}]
SETTLERS = [
    {"name": name, "type": "reiklanders", "gold": 20, "rating": 100, "heroes": 5, "start": start}
    for name, start in (("Ada", "A1"), ("Ben", "A3"), ("Cat", "G10"))
]


def folder_of(club):
    return club.home / "outputs" / NAME / "site"


def published(club):
    """Writes the site afresh, and returns every file of it."""
    folder = publish_site(club.home, NAME, club.now).parent
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def text_of_page(club, name):
    return on_one_line(visible((folder_of(club) / name).read_text(encoding="utf-8")))


def end_turn(club, turn=None):
    """The open one, or that one unless it has ended by itself."""
    turn = turn or club.status()["turn"]
    while club.status()["turn"] == turn and club.status()["phase"] != "finished":
        club.do("RESOLVE")
    assert club.tick() == []
