"""The campaign's web site."""

from pbm.engine.protocol import View
from pbm.engine.site import Recall, Site
from pbm.games.mordheim.publications.gazette import recalled
from pbm.games.mordheim.publications.site import site_of, turn_view
from pbm.games.territories.rules import scoring
from pbm.games.territories.state import State
from pbm.games.territories.views import state_views
from pbm.games.territories.views.map_views import map_for


def public_site(state: State, recall: Recall) -> Site:
    story = state_views.round_story(state) if state.phase in ("defence", "battle") else {}
    past = recall(recalled("map", "terrains"))
    turns = {page["turn"]: _round(page) for page in past}
    return site_of(state, _round(map_for(state).view | story), turns, scoring.winners(state))


def _round(page: View) -> View:
    return turn_view(
        page, page["map"], "territories", terrains={sign: terrain for terrain, sign in page["terrains"].items()}
    )
