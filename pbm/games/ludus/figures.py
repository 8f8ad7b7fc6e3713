"""The campaign's tables, read from the data files beside this one."""

import csv
from functools import cache
from pathlib import Path
from typing import Literal

from pbm.engine.setup import Row
from pbm.games.mordheim.tables.figures import Alignment, FrozenModel, read_table, read_toml
from pbm.games.mordheim.tables.modifiers import Modifiers

DATA = Path(__file__).parent / "data"
_DISTRICTS = 40


class Section(FrozenModel):
    kind: Literal["district", "entrance", "camp"] = "district"
    bonus: str = ""
    toll: int = 0
    toll_dice: int = 0
    fee: dict[Alignment, int] = {}
    modifiers: Modifiers = Modifiers()
    modifiers_if: dict[str, Modifiers] = {}
    market: Modifiers = Modifiers()
    market_if: dict[str, Modifiers] = {}
    executions: bool = False
    scenario: int | None = None

    def fee_for(self, alignment: Alignment | None) -> int:
        """A warband of unknown type pays the higher fee, so that it gains nothing by not saying."""
        return self.fee[alignment] if alignment else max(self.fee.values())


class Event(FrozenModel):
    also: tuple[int, ...] = ()
    battles: Literal["one", "every", "none"] = "one"
    two_sided: bool = False
    near: str = ""
    scenario: int | None = None
    hireling: str = ""
    profile: str = ""
    reported: bool = False
    lucky_find: bool = False
    plague: bool = False
    winner_modifiers: str = ""


RosterEffect = Literal[
    "market",
    "hero_joins",
    "henchman_joins",
    "hireling_joins",
    "barrel_hireling",
    "goat_hireling",
    "undead_rises",
    "may_recruit",
    "holy_water",
    "model_injured",
    "hero_injured",
    "pit_fight",
    "patient_dies",
    "patient_rises",
    "patient_stupid",
    "not_cured",
    "other_cured",
    "cured",
    "incurable",
    "not_cured_rests",
    "cured_rests",
]


class RollOutcome(FrozenModel):
    on: tuple[int, ...] = ()
    gold: int = 0
    effect: RosterEffect | None = None
    undead_effect: RosterEffect | None = None
    perk: str = ""
    token: str = ""
    immobile: bool = False
    totals: bool = False
    serving: tuple[str, ...] = ()
    xp: int = 0


class InCamp(FrozenModel):
    camps: tuple[str, ...] = ()
    outcomes: tuple[RollOutcome, ...]

    def is_in(self, camp: str) -> bool:
        return not self.camps or camp in self.camps

    def outcome(self, roll: int) -> RollOutcome:
        return next(outcome for outcome in self.outcomes if not outcome.on or roll in outcome.on)


class Base(InCamp):
    found_on: tuple[int, ...]


class CampPlace(InCamp):
    special: bool = False
    price: int = 0
    dice: int = 0
    takes_hero: bool = False
    heals: bool = False
    treats: tuple[str, ...] = ()


class Tables(FrozenModel):
    points_per_section: int
    weather: dict[str, tuple[int, ...]]
    scenarios: dict[str, tuple[int, ...]]
    modifiers: dict[str, Modifiers]
    modifiers_if: dict[str, Modifiers]


SECTIONS = {str(n): Section() for n in range(1, _DISTRICTS + 1)} | read_table(DATA / "sections.toml", Section)
EVENTS = read_table(DATA / "events.toml", Event)
BASES = read_table(DATA / "bases.toml", Base)
PLACES = read_table(DATA / "places.toml", CampPlace)
TABLES = Tables.model_validate(read_toml(DATA / "tables.toml"))


def is_camp(section: str) -> bool:
    return SECTIONS[section].kind == "camp"


def is_entrance(section: str) -> bool:
    return SECTIONS[section].kind == "entrance"


def base_found(roll: int, camp: str) -> str | None:
    return next((name for name, base in BASES.items() if roll in base.found_on and base.is_in(camp)), None)


def event_rolled(roll: int) -> str:
    return next(key for key, event in EVENTS.items() if str(roll) == key or roll in event.also)


def weather_rolled(roll: int) -> str:
    return next(weather for weather, rolls in TABLES.weather.items() if roll in rolls)


def shipped_map() -> tuple[Row, ...]:
    return shipped_rows("map.csv")


@cache
def shipped_rows(table: str) -> tuple[Row, ...]:
    with (DATA / table).open(encoding="utf-8", newline="") as file:
        return tuple(Row(number, cells) for number, cells in enumerate(csv.DictReader(file), 2))
