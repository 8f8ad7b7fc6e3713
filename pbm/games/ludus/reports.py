"""The mails and documents that each moment of a turn calls for."""

from collections.abc import Mapping

from pbm.engine.drafting import glance
from pbm.engine.notes import note
from pbm.engine.protocol import GM, SPREADSHEET, Document, PlayerId, Report, Viewer
from pbm.games.ludus import views
from pbm.games.ludus.control import winners
from pbm.games.ludus.map_views import city, map_for
from pbm.games.ludus.state import Clash, Play, State
from pbm.games.mordheim.choices import describe
from pbm.games.mordheim.chronicle import STANDINGS_SO_FAR, chronicle, keepsakes
from pbm.games.mordheim.roster_views import sheet_rows

_WORTH_A_MAIL = ("log_reported", "log_opens_market")


def invitation(state: State) -> list[Report]:
    to_gm = Report(GM, note("subject_setup"), "mail/gm_opening.txt", {})
    return [*(welcome(state, player) for player in state.bands), to_gm]


def welcome(state: State, player: PlayerId) -> Report:
    subject = note("subject_setup" if state.phase == "setup" else "subject_welcome")
    blank = [_spreadsheet(state, player)] if "rating" in state.bands[player].missing else []
    return Report(player, subject, "mail/setup.txt", views.position(state, player), blank)


def on_request(state: State, viewer: Viewer, topic: str) -> list[Document]:
    if topic == "map":
        return [map_for(state, viewer), *([_chronicle(state)] if viewer is GM and state.phase == "finished" else [])]
    players = [player for player in state.bands if viewer in (GM, player)]
    sheets = [_spreadsheet(state, player) for player in players if viewer or state.bands[player].roster]
    return [*(_sheet(state, player) for player in players), *sheets]


def has_unseen_choices(state: State) -> bool:
    return any(not choice.shown for band in state.bands.values() for choice in band.choices)


def follow_up(play: Play, logged: Mapping[PlayerId, int]) -> None:
    """Tells each player what is new since his first `logged` entries, and his new choices, unless a report does."""
    state = play.state
    logs = glance(state.turn.log)
    for player, band in glance(state.playing).items():
        fresh = logs[player][logged.get(player, 0) :] if player in logs else []
        unseen = [choice for choice in band.choices if not choice.shown] if band.choices else []
        if not (fresh or unseen):
            continue
        told = [heard.what for heard in play.happenings if player in heard.audience]
        fresh = [what for what in fresh if what not in told]
        for choice in state.bands[player].choices:
            choice.shown = True
        if any(report.to == player for report in play.reports):
            continue
        if band.roster and any(what.kind in _WORTH_A_MAIL for what in fresh):
            view = {**views.position(state, player), "events": fresh}
            subject = note("subject_aftermath", turn=state.turn.number)
            play.reports.append(Report(player, subject, "mail/aftermath.txt", view))
            continue
        # The other side's report can wait for the turn's results.
        for what in [*(what for what in fresh if what.kind != "foe_reported"), *map(describe, unseen)]:
            play.tell(what, player)


def first_notice(state: State) -> list[Report]:
    chart = map_for(state)
    return [
        *(_notice(state, player, chart) for player in state.playing),
        Report(GM, note("subject_opened"), "mail/gm_opening.txt", {}, [chart]),
    ]


def _notice(state: State, player: PlayerId, chart: Document) -> Report:
    subject = note("subject_move", turn=state.turn.number)
    documents = [map_for(state, player, chart), _sheet(state, player)]
    return Report(player, subject, "mail/notice.txt", views.position(state, player), documents)


def moves_revealed(state: State) -> list[Report]:
    turn = state.turn
    summary, chart = views.turn_summary(state), map_for(state)
    sheets = {clash.place: _battle_sheet(state, clash) for clash in turn.battles}
    reports = []
    for player in state.playing:
        clash = turn.battle_of(player)
        subject = note("subject_battle" if clash else "subject_revealed", turn=turn.number, place=clash and clash.place)
        view = {**summary, "band": views.accounts(state, player), "own_battle": clash and clash.place}
        view["business"] = views.business(state, player)
        reports.append(
            Report(player, subject, "mail/revealed.txt", view, [sheets[clash.place], chart] if clash else [chart])
        )
    documents = [_gm_report(state, closed=False), chart, *sheets.values()]
    view = {**summary, "closed": False, "concerns": views.concerns(state)}
    return [*reports, Report(GM, note("subject_revealed", turn=turn.number), "mail/gm_turn.txt", view, documents)]


def results(closed: State, following: State) -> list[Report]:
    """One mail tells a turn's results and opens the next, so that any reply to it is a reply to the open turn."""
    number, finished = closed.turn.number, closed.phase == "finished"
    summary = {**views.turn_summary(closed), "standings": views.standings(closed)}
    chart, next_chart = map_for(closed), map_for(following)
    subject = note("subject_final") if finished else note("subject_results", turn=number, following=number + 1)
    reports = [
        Report(
            player,
            subject,
            "mail/results.txt",
            {
                **summary,
                "band": views.accounts(closed, player),
                "missed_totals": player in closed.turn.missed_totals and not finished,
                "next": None if finished else views.position(following, player),
            },
            [chart if finished else map_for(following, player, next_chart), _sheet(closed, player)],
        )
        for player in closed.playing
    ]
    played = closed.playing
    reports += [_notice(following, player, next_chart) for player in following.playing if player not in played]
    view = {**summary, "closed": True, "concerns": views.concerns(closed)}
    subject = note("subject_final") if finished else note("subject_report", turn=number)
    reports.append(Report(GM, subject, "mail/gm_turn.txt", view, [_gm_report(closed, closed=True), chart]))
    return reports + (keepsakes(_chronicle(closed), closed.playing) if finished else [])


def _chronicle(state: State) -> Document:
    return chronicle(state.turn.number, views.standings(state), winners(state), "city")


def _sheet(state: State, player: PlayerId) -> Document:
    view = {"turn": state.turn.number, "band": views.accounts(state, player), "roster": views.roster(state, player)}
    return Document(f"roster-{player}", "pdf/roster.html", view, state.turn.number)


def _spreadsheet(state: State, player: PlayerId) -> Document:
    view = {"rows": sheet_rows(state.book, state.bands[player])}
    return Document(f"roster-{player}", SPREADSHEET, view, state.turn.number)


def _battle_sheet(state: State, clash: Clash) -> Document:
    view = {
        "turn": state.turn.number,
        "battle": views.battle(state, clash),
        "weather": views.weather(state),
        "rosters": {player: views.roster(state, player) for player in clash.players},
        "offer": state.turn.offer,
        "event": views.event(state) if clash.has_event else None,
    }
    return Document(f"battle-{clash.place}", "pdf/battle.html", view, state.turn.number, shared=True)


def _gm_report(state: State, closed: bool) -> Document:
    view = {
        **views.turn_summary(state),
        "closed": closed,
        "city": city(state),
        "standings": views.standings(state),
        "accounts": [views.accounts(state, player) for player in state.playing],
        "concerns": views.concerns(state),
    }
    return Document("report", "pdf/report.html", view, state.turn.number, recalls=STANDINGS_SO_FAR)
