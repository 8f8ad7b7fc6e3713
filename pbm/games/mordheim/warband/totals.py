"""The totals that the player of a paper warband reports."""

from collections.abc import Sequence

from pydantic import BaseModel

from pbm.engine.copying import copied
from pbm.engine.notes import Note, note
from pbm.engine.orders import Order, OrderSpec, order
from pbm.engine.protocol import Refusal
from pbm.games.mordheim.warband.warband import Warband

COUNTS = ("gold", "shards", "rating", "heroes")
NO_HIRELING = "none"
TOTALS_SPECS = (
    *(OrderSpec(count.upper(), ["amount"], "totals") for count in COUNTS),
    OrderSpec("HIRELINGS", ["hireling+"], "totals"),
    OrderSpec("UNCHANGED", group="totals"),
)
MOST_HEROES = 6


class Totals(BaseModel):
    """Changes rather than new values, so that a payment made while they wait is not overwritten."""

    changes: dict[str, int] = {}
    hirelings: list[str] | None = None

    def amended_by(self, later: "Totals") -> "Totals":
        hirelings = self.hirelings if later.hirelings is None else later.hirelings
        return Totals(changes=self.changes | later.changes, hirelings=hirelings)


def count_of(band: Warband, count: str) -> int:
    return getattr(band, count) or 0


def new_value(band: Warband, count: str, amount: str, line: str) -> int:
    """The value that an amount such as 40, +5 or -5 gives a count."""
    value = int(amount) + (count_of(band, count) if amount[0] in "+-" else 0)
    if value < 0:
        raise Refusal(note("total_below_zero", field=count, now=count_of(band, count)), line)
    if count == "heroes" and value > MOST_HEROES:
        raise Refusal(note("too_many_heroes", most=MOST_HEROES), line)
    return value


def hirelings_named(values: Sequence[str]) -> list[str]:
    return [hireling for hireling in dict.fromkeys(values) if hireling != NO_HIRELING]


def read_totals(band: Warband, orders: Sequence[Order]) -> Totals:
    totals = Totals()
    for given in orders:
        count = given.word.lower()
        if count in COUNTS:
            totals.changes[count] = new_value(band, count, given.values[0], given.line) - count_of(band, count)
        elif given.word == "HIRELINGS":
            totals.hirelings = hirelings_named(given.values)
    return totals


def apply_totals(band: Warband, totals: Totals, why: Note) -> None:
    for count, change in totals.changes.items():
        if count != "gold":
            setattr(band, count, max(0, count_of(band, count) + change))
        elif change >= 0:
            band.receive(change, why)
        else:
            band.forfeit(-change, why)
    if totals.hirelings is not None:
        band.hirelings = totals.hirelings


def totals_of(band: Warband) -> dict[str, int]:
    return {"gold": band.gold, "shards": band.shards, "rating": band.rating}


def answer_queued(band: Warband, waiting: Totals) -> Note:
    """What the totals will be once the battle is settled. The warband is left as it is."""
    foreseen = copied(band)
    apply_totals(foreseen, waiting, note("ledger_totals"))
    return note("totals_queued", **totals_of(foreseen))


def answer_applied(band: Warband, applied: Totals) -> list[Note]:
    answer = [note("totals_stand", **totals_of(band))]
    if "heroes" in applied.changes:
        answer.append(note("heroes_stand", n=band.heroes))
    return answer


def as_orders(band: Warband) -> list[Order]:
    """The totals as their player would write them, to copy and change."""
    return [order(count.upper(), value) for count, value in totals_of(band).items()]
