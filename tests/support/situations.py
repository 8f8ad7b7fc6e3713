"""Moments of each game at which somebody writes, with players and warbands that suit each language."""

from dataclasses import dataclass

from tests.support.harness import GM, NAME


@dataclass(frozen=True)
class Cast:
    writer: str
    rival: str
    third: str
    heroes: tuple[str, str, str]
    groups: tuple[str, str]

    @property
    def roster(self):
        (captain, champion, youngblood), (warriors, marksmen) = self.heroes, self.groups
        return (
            f"HERO {captain}, Captain: sword\nHERO {champion}, Champion: axe\nHERO {youngblood}, Youngblood\n"
            f"GROUP {warriors}, 3 Warrior: sword\nGROUP {marksmen}, 2 Marksman\n"
        )


CASTS = {
    "en": Cast("Ada", "Ben", "Claire", ("Hans", "Otto", "Uwe"), ("The Lads", "Archers")),
    "it": Cast("Giulia", "Marco", "Sara", ("Hans", "Ottone", "Gigi"), ("Spadaccini", "Arcieri")),
    "pl": Cast("Ola", "Bartek", "Gosia", ("Zygmunt", "Jurek", "Wanda"), ("Miecznicy", "Łucznicy")),
}


def _warbands(club, cast, game, own, on_paper=False):
    players = [
        {"name": name, "type": "reiklanders", "gold": 200, **row} | ({"rating": 100, "heroes": 3} if on_paper else {})
        for name, row in zip((cast.writer, cast.rival, cast.third), own, strict=True)
    ]
    club.prepare(players, game=game)
    for player in () if on_paper else players:
        club.write(f"campaigns/{NAME}/rosters/{player['name']}.txt", cast.roster)
    club.open()


def _ludus(club, cast, on_paper=False):
    _warbands(club, cast, "ludus", [{"camp": camp, "base": 6} for camp in (30, 30, 1)], on_paper)


def ludus_move(club, cast):
    _ludus(club, cast, on_paper=True)
    while club.status()["turn"] < 2:
        club.do("RESOLVE")
    for section in ("N", "E", "25", "18", "17"):
        club.do(f"SET {cast.writer} footholds {section} 2")


def ludus_report(club, cast):
    _ludus(club, cast)
    club.battle()


def ludus_paper_report(club, cast):
    _ludus(club, cast, on_paper=True)
    club.battle()


def ludus_claim(club, cast):
    ludus_report(club, cast)
    club.do(f"WINNER {cast.rival}\nOUT nobody", cast.rival)


def ludus_market(club, cast):
    ludus_report(club, cast)
    club.do(f"ROLL advance {cast.writer} {cast.heroes[2]} 3 4\nROLL exploration {cast.writer} 1 2 4 6")
    club.do(f"WINNER {cast.writer}\nOUT nobody\nKILLS {cast.heroes[2]}", cast.writer)
    club.do(f"AGREE\nOUT {cast.heroes[2]}", cast.rival)


def ludus_roster(club, cast):
    club.start([{"name": name, "type": "reiklanders", "camp": 30, "base": 6} for name in (cast.writer, cast.rival)])


def ludus_gm(club, cast):
    ludus_paper_report(club, cast)
    club.post("Dan", "JOIN Dan", subject=NAME)


def territories_move(club, cast):
    _warbands(club, cast, "territories", [{"start": start} for start in ("A4", "A6", "G5")])
    for field in ("B4", "C4"):
        club.do(f"MOVE {field}", cast.writer)
        turn = club.status()["turn"]
        while club.status()["turn"] == turn:
            club.do("RESOLVE")


def territories_report(club, cast):
    _warbands(club, cast, "territories", [{"start": start} for start in ("A4", "A6", "G5")])
    for player in (cast.writer, cast.rival):
        club.do("MOVE A5", player)
    club.do("RESOLVE")


def dream_masters_turn(club, cast):
    club.start(
        [{"name": cast.writer, "writer": "Franz Kafka"}, {"name": cast.rival}, {"name": cast.third}],
        game="dream-masters",
    )
    club.do(f"SET {cast.writer} hand H2, H3, H6")


SITUATIONS = {
    situation.__name__.replace("_", "-"): situation
    for situation in (
        ludus_move,
        ludus_report,
        ludus_paper_report,
        ludus_claim,
        ludus_market,
        ludus_roster,
        ludus_gm,
        territories_move,
        territories_report,
        dream_masters_turn,
    )
}


def bring_about(club, situation, language):
    """Returns who writes."""
    club.configure(f'language = "{language}"')
    SITUATIONS[situation](club, CASTS[language])
    club.tick()
    return GM if situation.endswith("-gm") else CASTS[language].writer
