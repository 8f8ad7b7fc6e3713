"""The campaign's web site."""

from pbm.engine.protocol import View
from pbm.engine.site import Recall, Site
from pbm.games.ludus.city.control import winners
from pbm.games.ludus.figures import figures_of
from pbm.games.ludus.state import State
from pbm.games.ludus.views import map_views, state_views
from pbm.games.ludus.views.documents import DocumentBuilder
from pbm.games.mordheim.publications.gazette import recalled
from pbm.games.mordheim.publications.site import site_of, turn_view


def public_site(state: State, recall: Recall) -> Site:
    builder = DocumentBuilder(state)
    now: View = {"standings": builder.standings, "city": map_views.city(state)}
    if state.phase == "resolution":
        now |= builder.summary
    elif state.phase == "move":
        now["weather"] = state_views.weather(state)
    past = recall(recalled("city"))
    turns = {page["turn"]: _turn(state, page) for page in past}
    return site_of(state, _turn(state, now), turns, winners(state))


def _turn(state: State, page: View) -> View:
    gives = {section["id"]: figures_of(state).section_rule(section["id"]) for section in page["city"]["sections"]}
    return turn_view(page, page["city"], "controls", gives=gives)
