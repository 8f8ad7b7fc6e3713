"""The files of a campaign's folder that are no tables: rosters and the mission."""

import re
import tomllib
from functools import partial

from pydantic import ValidationError

from pbm.engine.notes import Fault, note
from pbm.engine.setup import Setup
from pbm.games.ludus.figures import CITY_FILE, SHIPPED
from pbm.games.ludus.players import approvals
from pbm.games.ludus.state import Mission, State
from pbm.games.mordheim.campaign import roster_folder
from pbm.games.mordheim.tables.amendments import wrong_keys
from pbm.games.mordheim.tables.rulebook import TABLES_FILE

MISSION_FILE = "mission.toml"
FILE_PATTERNS = (f"{roster_folder.ROSTERS}/*", MISSION_FILE, TABLES_FILE, CITY_FILE)


def mission_in(setup: Setup) -> Mission | None:
    file = setup.files.get(MISSION_FILE)
    return Mission.model_validate(tomllib.loads(file.text)) if file else None


def mission_faults(setup: Setup) -> list[Fault]:
    try:
        mission = mission_in(setup)
    except tomllib.TOMLDecodeError as error:
        return [Fault(file=MISSION_FILE, what=note("toml_unreadable", why=str(error)))]
    except ValidationError as error:
        # A text may take two shapes, and pydantic names a fault for each.
        wrong = list(dict.fromkeys(re.sub(r"^(title|text)\..*", r"\1", key) for key in wrong_keys(error)))
    else:
        wrong = [f"points.{key}" for key in (mission.points if mission else ()) if key not in SHIPPED.sections]
    return [Fault(file=MISSION_FILE, what=note("figure_wrong", key=key)) for key in wrong]


def enrol_from_files(state: State, setup: Setup) -> list[Fault]:
    return roster_folder.enrol_all(
        state, {} if setup.started else setup.files, partial(approvals.enrol_from_file, state)
    )
