"""The mails and documents that each moment of a round calls for."""

from pbm.engine.notes import Note, note
from pbm.engine.protocol import GM, SPREADSHEET, Document, PlayerId, Report, View, Viewer
from pbm.games.mordheim.orders.choices import describe
from pbm.games.mordheim.publications.chronicle import STANDINGS_SO_FAR, chronicle, chronicle_mails
from pbm.games.mordheim.publications.gazette import gazette, with_picture
from pbm.games.mordheim.roster_io.roster_views import public_roster, sheet_rows
from pbm.games.mordheim.story.turn_log import log_so_far, map_and_log
from pbm.games.territories.rules import results, scoring, starts
from pbm.games.territories.rules.encounters import undecided
from pbm.games.territories.state import Play, State, TerritoryBattle
from pbm.games.territories.views import state_views
from pbm.games.territories.views.map_views import map_for
from pbm.games.territories.views.position import position_of
from pbm.games.territories.views.story import LandStoryBuilder
from pbm.games.territories.warbands.neutral_rosters import neutral_roster


def invitations(state: State) -> list[Report]:
    to_gm = Report(GM, note("subject_setup"), "mail/gm_opening.txt", {"remarks": []})
    return [*(welcome(state, player) for player in state.players), to_gm]


def welcome(state: State, player: PlayerId) -> Report:
    form = [_spreadsheet(state, player)] if "rating" in state.bands[player].missing else []
    subject = note("subject_setup" if state.phase == "setup" else "subject_welcome")
    return Report(player, subject, "mail/setup.txt", position_of(state, player), form)


def first_notices(state: State) -> list[Report]:
    shared_map, remarks = map_for(state), starts.departures_from_the_guidelines(state)
    to_gm = Report(GM, note("subject_opened"), "mail/gm_opening.txt", {"remarks": remarks}, [shared_map])
    return [*(_notice(state, player) for player in state.playing), to_gm]


def _notice(state: State, player: PlayerId) -> Report:
    subject = note("subject_move", turn=state.round.number)
    documents = [map_for(state, player), _sheet(state, player)]
    return Report(player, subject, "mail/notice.txt", position_of(state, player), documents)


def moves_revealed(state: State) -> list[Report]:
    story, shared_map, asked = state_views.round_story(state), map_for(state), undecided(state)
    news, question = (note(kind, turn=state.round.number) for kind in ("subject_revealed", "subject_defence"))
    found = [
        _round_mail(state, player, question if player in asked else news, story, [shared_map])
        for player in state.playing
    ]
    return [*found, _to_gm(state, news, closed=False, documents=[shared_map])]


def battles_declared(state: State) -> list[Report]:
    story, shared_map, news = (
        state_views.round_story(state),
        map_for(state),
        note("subject_battles", turn=state.round.number),
    )
    sheets = {battle.place: battle_sheet(state, battle) for battle in state.round.battles}
    found = []
    for player in state.playing:
        subject, files = news, [shared_map]
        if side := results.side_of(state, player):
            place = side[1].place
            subject, files = note("subject_battle", turn=state.round.number, place=place), [sheets[place], shared_map]
        found.append(_round_mail(state, player, subject, story, files))
    return [*found, _to_gm(state, news, closed=False, documents=[shared_map, *sheets.values()])]


def _round_mail(state: State, player: PlayerId, subject: Note, story: View, documents: list[Document]) -> Report:
    view = {**story, "band": state_views.accounts(state, player), "position": position_of(state, player)}
    view |= {"table_dice": state.rules.table_dice, "story": LandStoryBuilder.story(state, player)}
    return Report(player, subject, "mail/revealed.txt", view, documents, can_wait=not results.side_of(state, player))


def summaries(closed: State, following: State) -> list[Report]:
    """One mail sums a round up and opens the next, so that any reply to it is a reply to the open round."""
    number, is_over = closed.round.number, closed.phase == "finished"
    story, shared_map = state_views.round_story(closed), map_for(closed)
    page = gazette(closed, story, closed.owners, map=shared_map.view["map"])
    newcomers = [player for player in following.playing if player not in closed.playing]
    subject = note("subject_final") if is_over else note("subject_results", turn=number, following=number + 1)
    found = []
    for player, band in closed.playing.items():
        battle = closed.round.battle_of(player)
        fought = battle and battle.result and battle.result.was_fought and player in battle.present
        view = {**story, "band": state_views.accounts(closed, player), "position": position_of(following, player)}
        view["story"] = LandStoryBuilder.story(closed, player, closed=True)
        view["totals_lacking"] = bool(fought and not band.roster and player not in closed.round.sequenced)
        chart = shared_map if is_over else map_for(following, player)
        documents = [map_and_log(chart, number, view["band"]), _sheet(closed, player), page]
        found.append(Report(player, subject, "mail/results.txt", view, documents))
    found += [_notice(following, player) for player in newcomers]
    to_gm = subject if is_over else note("subject_report", turn=number)
    found.append(_to_gm(closed, to_gm, closed=True, documents=[_gm_report(closed), shared_map, *with_picture(page)]))
    return found + (chronicle_mails(_chronicle(closed), closed.playing) if is_over else [])


def _chronicle(state: State) -> Document:
    return chronicle(state, state_views.standings(state), scoring.winners(state), "map")


def _to_gm(state: State, subject: Note, closed: bool, documents: list[Document]) -> Report:
    view = {**state_views.round_story(state), "closed": closed, "concerns": state_views.concerns(state)}
    return Report(GM, subject, "mail/gm_turn.txt", view, documents, can_wait=not closed)


def late_battles(play: Play, declared_before: int) -> None:
    """A side game that is arranged after the others has a mail of its own."""
    state = play.state
    for battle in state.round.battles[declared_before:]:
        subject, sheet = (
            note("subject_battle", turn=state.round.number, place=battle.place),
            battle_sheet(state, battle),
        )
        for player in (side for side in battle.players if side in state.players):
            play.reports.append(_round_mail(state, player, subject, state_views.round_story(state), [sheet]))
        play.tell(note("side_game_arranged", place=battle.place, players=battle.players), GM)


def follow_up(play: Play) -> None:
    """Those whom no report reaches hear of their post-battle sequence, and of any new question."""
    state, reached = play.state, {report.to for report in play.reports}
    for player, band in state.playing.items():
        if player in play.owed_summary and player not in reached:
            view = {"turn": state.round.number, "band": state_views.accounts(state, player)}
            view["position"], subject = position_of(state, player), note("subject_debrief", turn=state.round.number)
            view["story"] = LandStoryBuilder.story(state, player)
            play.reports.append(Report(player, subject, "mail/debrief.txt", view, gives_way=True))
        for choice in (choice for choice in band.choices if not choice.shown):
            choice.shown = True
            if player not in (*reached, *play.owed_summary):
                play.tell(describe(choice), player)


def on_request(state: State, viewer: Viewer, topic: str) -> list[Document]:
    if topic == "map":
        return [map_for(state, viewer), *([_chronicle(state)] if viewer is GM and state.phase == "finished" else [])]
    players = list(state.players) if viewer is GM else [name for name in state.players if name == viewer]
    forms = [_spreadsheet(state, player) for player in players if viewer or state.bands[player].roster]
    logs = log_so_far(viewer, state.round.number, [state_views.accounts(state, player) for player in players])
    return [_sheet(state, player) for player in players] + forms + logs


def _sheet(state: State, player: PlayerId) -> Document:
    view = {
        "turn": state.round.number,
        "band": state_views.accounts(state, player),
        "roster": state_views.roster(state, player),
        "log_apart": True,
    }
    return Document(f"roster-{player}", "pdf/roster.html", view, state.round.number)


def _spreadsheet(state: State, player: PlayerId) -> Document:
    rows = sheet_rows(state.rulebook, state.bands[player])
    return Document(f"roster-{player}", SPREADSHEET, {"rows": rows}, state.round.number)


def battle_sheet(state: State, battle: TerritoryBattle) -> Document:
    rosters = {side: state_views.roster(state, side, for_battle=True) for side in battle.players}
    view = {"turn": state.round.number, "battle": state_views.battle_view(state, battle), "rosters": rosters}
    view["table_dice"] = state.rules.table_dice
    neutrals = {side: neutral_roster(state, battle, side) for side in battle.players if side not in state.players}
    view["neutrals"] = [
        {"player": side, "type": one.type, "rating": one.rating(state.rulebook), **public_roster(state.rulebook, one)}
        for side, one in neutrals.items()
    ]
    return Document(f"battle-{battle.place}", "pdf/battle.html", view, state.round.number, shared=True)


def _gm_report(state: State) -> Document:
    books = [state_views.accounts(state, player) for player in state.playing]
    view = {**state_views.round_story(state), "accounts": books, "concerns": state_views.concerns(state)}
    return Document("report", "pdf/report.html", view, state.round.number, recalls=STANDINGS_SO_FAR)
