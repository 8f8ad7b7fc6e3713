import pytest

from pbm.engine.simulation import simulate
from pbm.games.ludus.game import Ludus
from pbm.games.ludus.views.state_views import concerns


@pytest.mark.parametrize("logged", [True, False])
def test_a_state_stored_without_lacked_heir_takes_it_from_its_log(logged):
    stored = next(simulate(Ludus(), 3, 1, seed=1)).state.model_dump(mode="json")
    for band in stored["bands"].values():
        del band["lacked_heir"]
    stored["turn"]["log"]["Ada"] = [{"kind": "no_heir", "values": {"unit": "Necromancer"}}] if logged else []
    found = [what.values["player"] for what in concerns(Ludus().load(stored, 1)) if what.kind == "concern_heir"]
    assert found == (["Ada"] if logged else [])
