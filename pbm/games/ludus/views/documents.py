"""The documents of one moment of a campaign, and the views that they and its mails have in common."""

from functools import cached_property

from pbm.engine.protocol import GM, SPREADSHEET, Document, PlayerId, View, Viewer
from pbm.games.ludus.city.control import winners
from pbm.games.ludus.state import LudusBattle, State
from pbm.games.ludus.views import map_views, state_views
from pbm.games.mordheim.publications.chronicle import STANDINGS_SO_FAR, chronicle
from pbm.games.mordheim.publications.gazette import gazette
from pbm.games.mordheim.roster_io.roster_views import sheet_rows
from pbm.games.mordheim.story.turn_log import log_so_far


class DocumentBuilder:
    """Each common view is made once, so the state must not change while this is in use."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._turn = state.turn.number

    @cached_property
    def _warbands(self) -> dict[PlayerId, View]:
        return state_views.warbands(self.state)

    @cached_property
    def standings(self) -> list[View]:
        return state_views.standings(self.state, self._warbands)

    @cached_property
    def summary(self) -> View:
        return state_views.turn_summary(self.state, self._warbands)

    @cached_property
    def accounts(self) -> dict[PlayerId, View]:
        return {player: band | state_views.accounts(self.state, player) for player, band in self._warbands.items()}

    @cached_property
    def common_map(self) -> Document:
        view = {"turn": self._turn, "city": map_views.city(self.state), "standings": self.standings}
        return Document("map", "pdf/map.html", view, self._turn, shared=True, inline=True)

    @cached_property
    def gazette(self) -> Document:
        story = {**self.summary, "standings": self.standings}
        return gazette(self.state, story, self.state.control, city=self.common_map.view["city"])

    def on_request(self, viewer: Viewer, topic: str) -> list[Document]:
        state = self.state
        if topic == "map":
            return [self.map_for(viewer), *([self.chronicle()] if viewer is GM and state.phase == "finished" else [])]
        players = [player for player in state.bands if viewer in (GM, player)]
        sheets = [self.spreadsheet(player) for player in players if viewer or state.bands[player].roster]
        logs = log_so_far(viewer, self._turn, [self.accounts[player] for player in players])
        return [*map(self.roster, players), *sheets, *logs]

    def map_for(self, viewer: Viewer) -> Document:
        """A player who has a move to make gets a map of their own. Everybody else shares one."""
        state, common = self.state, self.common_map.view
        if viewer is None or state.phase != "move" or viewer not in state.playing:
            return self.common_map
        view = common | {"city": common["city"] | map_views.reachable_sections(state, viewer)}
        return Document(f"map-{viewer}", "pdf/map.html", view, self._turn, inline=True)

    def roster(self, player: PlayerId) -> Document:
        view = {"turn": self._turn, "band": self.accounts[player], "roster": state_views.roster(self.state, player)}
        return Document(f"roster-{player}", "pdf/roster.html", view | {"log_apart": True}, self._turn)

    def spreadsheet(self, player: PlayerId) -> Document:
        view = {"rows": sheet_rows(self.state.rulebook, self.state.bands[player])}
        return Document(f"roster-{player}", SPREADSHEET, view, self._turn)

    def battle_sheet(self, battle: LudusBattle) -> Document:
        view = {
            "turn": self._turn,
            "battle": next(shown for shown in self.summary["battles"] if shown["place"] == battle.place),
            "weather": self.summary["weather"],
            "rosters": {player: state_views.roster(self.state, player, for_battle=True) for player in battle.players},
            "offer": self.summary["offer"],
            "table_dice": self.state.rules.table_dice,
            "event": self.summary["event"] if battle.has_event else None,
        }
        return Document(f"battle-{battle.place}", "pdf/battle.html", view, self._turn, shared=True)

    def gm_report(self, closed: bool) -> Document:
        view = {
            **self.summary,
            "closed": closed,
            "city": self.common_map.view["city"],
            "standings": self.standings,
            "accounts": [self.accounts[player] for player in self.state.playing],
            "concerns": state_views.concerns(self.state),
        }
        return Document("report", "pdf/report.html", view, self._turn, recalls=STANDINGS_SO_FAR)

    def chronicle(self) -> Document:
        return chronicle(self.state, self.standings, winners(self.state), "city")
