"""The campaign's tables, from the data files beside this one and a club's own city.toml."""

import csv
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeInt

from pbm.engine.notes import Note, note
from pbm.engine.protocol import Names
from pbm.engine.setup import Row
from pbm.games.mordheim.campaign.state import Campaign
from pbm.games.mordheim.tables.figures import Alignment, FrozenModel, read_toml
from pbm.games.mordheim.tables.modifiers import Modifiers
from pbm.games.mordheim.tables.rulebook import merged
from pbm.games.mordheim.tables.schemas import Explained

DATA = Path(__file__).parent / "data"
CITY_FILE = "city.toml"
_DISTRICTS = 40


class Worded(Explained):
    """A row that pbm has its own words for, unless a club gives others."""

    id: str = ""
    name: str = ""

    def worded(self, phrase: str) -> Note:
        return note("as_written", text=self.rule) if self.rule else note(phrase)


class Section(Worded):
    kind: Literal["district", "entrance", "camp"] = "district"
    bonus: str = ""
    toll: NonNegativeInt = 0
    toll_dice: int = Field(default=0, ge=0, le=6)
    fee: dict[Alignment, NonNegativeInt] = {}
    modifiers: Modifiers = Modifiers()
    modifiers_if: dict[str, Modifiers] = {}
    market: Modifiers = Modifiers()
    market_if: dict[str, Modifiers] = {}
    executions: bool = False
    scenario: int | None = None

    def fee_for(self, alignment: Alignment | None) -> int:
        """A warband of unknown type pays the higher fee, so that it gains nothing by not saying."""
        return self.fee[alignment] if alignment else max(self.fee.values())


class Event(Worded):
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


class Base(InCamp, Worded):
    found_on: tuple[int, ...]


class CampPlace(InCamp):
    special: bool = False
    price: NonNegativeInt = 0
    dice: int = 0
    takes_hero: bool = False
    heals: bool = False
    treats: tuple[str, ...] = ()


class Weather(Worded):
    on: tuple[int, ...]


class Figures(FrozenModel):
    points_per_section: int
    winner_prize: int = Field(ge=0)
    weather: dict[str, Weather]
    scenarios: dict[str, tuple[int, ...]]
    modifiers: dict[str, Modifiers]
    modifiers_if: dict[str, Modifiers]
    sections: dict[str, Section]
    events: dict[str, Event]
    bases: dict[str, Base]
    places: dict[str, CampPlace]

    def event_rolled(self, roll: int) -> str:
        return next(key for key, event in self.events.items() if str(roll) == key or roll in event.also)

    def weather_rolled(self, roll: int) -> str:
        return next(key for key, weather in self.weather.items() if roll in weather.on)

    def section_rule(self, key: str) -> Note:
        return self.sections[key].worded(f"bonus_{self.sections[key].bonus or key}")

    def event_rule(self, key: str) -> Note:
        return self.events[key].worded(f"event_{key}")

    def base_rule(self, key: str) -> Note:
        return self.bases[key].worded(f"base_{key}")

    def weather_rule(self, key: str) -> Note:
        """A club may have taken this turn's weather out of its file."""
        return self.weather[key].worded(f"weather_{key}") if key in self.weather else note("as_written", text="")

    @property
    def names(self) -> Names:
        """Of the weathers and events, which a club may name."""
        tables: dict[str, Mapping[str, Worded]] = {"weather": self.weather, "event": self.events}
        return {
            domain: {key: [name for name in (row.name, row.italian, row.polish) if name] for key, row in rows.items()}
            for domain, rows in tables.items()
        } | {
            f"{domain}.{language}": {key: [getattr(row, field)] for key, row in rows.items() if getattr(row, field)}
            for domain, rows in tables.items()
            for language, field in (("it", "italian"), ("pl", "polish"))
        }


@lru_cache(maxsize=8)
def figures_from(text: str) -> Figures:
    """The shipped tables, with the keys of a club's city.toml over them."""
    shipped = read_toml(DATA / "tables.toml")
    shipped |= {table: read_toml(DATA / f"{table}.toml") for table in ("sections", "events", "bases", "places")}
    shipped["sections"] = {str(n): {} for n in range(1, _DISTRICTS + 1)} | shipped["sections"]
    return Figures.model_validate(merged(shipped, tomllib.loads(text)))


def figures_of(state: Campaign) -> Figures:
    return figures_from(state.amendments.get(CITY_FILE, ""))


# Read it only for what no club can change: a section's kind, where a base is found, and how many dice a place rolls.
SHIPPED = figures_from("")


def is_camp(section: str) -> bool:
    return SHIPPED.sections[section].kind == "camp"


def is_entrance(section: str) -> bool:
    return SHIPPED.sections[section].kind == "entrance"


def base_found(roll: int, camp: str) -> str | None:
    return next((name for name, base in SHIPPED.bases.items() if roll in base.found_on and base.is_in(camp)), None)


def shipped_map() -> tuple[Row, ...]:
    return shipped_rows("map.csv")


@cache
def shipped_rows(table: str) -> tuple[Row, ...]:
    with (DATA / table).open(encoding="utf-8", newline="") as file:
        return tuple(Row(number, cells) for number, cells in enumerate(csv.DictReader(file), 2))
