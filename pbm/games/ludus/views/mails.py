"""The mails that each moment of a turn calls for."""

from collections.abc import Mapping

from pbm.engine.copy_on_write import having, possibly_changed
from pbm.engine.notes import Note, note
from pbm.engine.protocol import GM, PlayerId, Report
from pbm.games.ludus.state import Play, State
from pbm.games.ludus.views import state_views
from pbm.games.ludus.views.documents import DocumentBuilder
from pbm.games.ludus.views.story import CityStoryBuilder
from pbm.games.mordheim.orders.choices import describe
from pbm.games.mordheim.publications.chronicle import chronicle_mails
from pbm.games.mordheim.publications.gazette import with_picture
from pbm.games.mordheim.story.turn_log import map_and_log


def invitation(state: State) -> list[Report]:
    to_gm = Report(GM, note("subject_setup"), "mail/gm_opening.txt", {})
    return [*(welcome(state, player) for player in state.bands), to_gm]


def welcome(state: State, player: PlayerId) -> Report:
    subject = note("subject_setup" if state.phase == "setup" else "subject_welcome")
    blank = [DocumentBuilder(state).spreadsheet(player)] if "rating" in state.bands[player].missing else []
    return Report(player, subject, "mail/setup.txt", state_views.position(state, player), blank)


def follow_up(play: Play, logged: Mapping[PlayerId, list[Note]]) -> None:
    """Tells each player what is new since the step found his log, and his new choices, unless a report does."""
    state = play.state
    unaware = having(state.bands, "has_unseen_choices", among=having(state.bands, "choices"))
    concerned = {*possibly_changed(state.turn.log), *unaware}
    for player in filter(concerned.__contains__, state.bands):
        band, log, before = state.bands[player], state.turn.log.get(player, ()), logged.get(player, ())
        fresh, unseen = log[len(before) :], [choice for choice in band.choices if not choice.shown]
        if not (band.first_turn and (fresh or unseen)):
            continue
        told = [heard.what for heard in play.happenings if player in heard.audience]
        fresh = [what for what in fresh if what not in told]
        for choice in band.choices:
            choice.shown = True
        if any(report.to == player for report in play.reports):
            continue
        if band.roster and player in play.owed_summary:
            view = {
                **state_views.position(state, player),
                "events": fresh,
                "story": CityStoryBuilder.story(state, player),
            }
            subject = note("subject_aftermath", turn=state.turn.number)
            play.reports.append(Report(player, subject, "mail/aftermath.txt", view))
            continue
        for what in [*(what for what in fresh if what not in play.not_urgent), *map(describe, unseen)]:
            play.tell(what, player)


def first_notice(state: State) -> list[Report]:
    builder = DocumentBuilder(state)
    return [
        *(_notice(builder, player) for player in state.playing),
        Report(GM, note("subject_opened"), "mail/gm_opening.txt", {}, [builder.common_map]),
    ]


def _notice(builder: DocumentBuilder, player: PlayerId) -> Report:
    subject = note("subject_move", turn=builder.state.turn.number)
    documents = [builder.map_for(player), builder.roster(player)]
    return Report(player, subject, "mail/notice.txt", state_views.position(builder.state, player), documents)


def moves_revealed(state: State) -> list[Report]:
    turn, builder = state.turn, DocumentBuilder(state)
    chart, sheets = builder.common_map, {battle.place: builder.battle_sheet(battle) for battle in turn.battles}
    reports = []
    for player in state.playing:
        battle = turn.battle_of(player)
        subject = note(
            "subject_battle" if battle else "subject_revealed", turn=turn.number, place=battle and battle.place
        )
        view = {**builder.summary, "band": builder.accounts[player], "own_battle": battle and battle.place}
        view |= {"business": state_views.business(state, player), "table_dice": state.rules.table_dice}
        view["story"] = CityStoryBuilder.story(state, player)
        files = [sheets[battle.place], chart] if battle else [chart]
        reports.append(Report(player, subject, "mail/revealed.txt", view, files, can_wait=not battle))
    documents = [builder.gm_report(closed=False), chart, *sheets.values()]
    view = {**builder.summary, "closed": False, "concerns": state_views.concerns(state)}
    subject = note("subject_revealed", turn=turn.number)
    return [*reports, Report(GM, subject, "mail/gm_turn.txt", view, documents, can_wait=True)]


def results(closed: State, following: State) -> list[Report]:
    """One mail tells a turn's results and opens the next, so that any reply to it is a reply to the open turn."""
    number, finished, played = closed.turn.number, closed.phase == "finished", closed.playing
    builder, next_builder = DocumentBuilder(closed), DocumentBuilder(following)
    summary = {**builder.summary, "standings": builder.standings}
    subject = note("subject_final") if finished else note("subject_results", turn=number, following=number + 1)
    reports = [
        Report(
            player,
            subject,
            "mail/results.txt",
            {
                **summary,
                "band": builder.accounts[player],
                "story": CityStoryBuilder.story(closed, player, closed=True),
                "missed_totals": player in closed.turn.missed_totals and not finished,
                "next": None if finished else state_views.position(following, player),
            },
            [
                map_and_log(
                    builder.common_map if finished else next_builder.map_for(player), number, builder.accounts[player]
                ),
                builder.roster(player),
                builder.gazette,
            ],
        )
        for player in played
    ]
    reports += [_notice(next_builder, player) for player in following.playing if player not in played]
    view = {**summary, "closed": True, "concerns": state_views.concerns(closed)}
    subject = note("subject_final") if finished else note("subject_report", turn=number)
    documents = [builder.gm_report(closed=True), builder.common_map, *with_picture(builder.gazette)]
    reports.append(Report(GM, subject, "mail/gm_turn.txt", view, documents))
    return reports + (chronicle_mails(builder.chronicle(), played) if finished else [])
