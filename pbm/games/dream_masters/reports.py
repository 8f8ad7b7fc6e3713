"""Who hears what after a step. Those not involved hear nothing, and catch up with their next mail."""

from dataclasses import replace
from itertools import groupby

from pbm.engine.notes import note
from pbm.engine.protocol import GM, Document, PlayerId, Report, Viewer
from pbm.games.dream_masters import flow, questions, views
from pbm.games.dream_masters.state import Play, State
from pbm.games.dream_masters.story.turns import paragraph
from pbm.games.storytelling import Deferred

_BLANK_LINE = note("as_written", text="")


def table_document(state: State) -> Document:
    view = {**views.table(state), "seen": Deferred(make=views.lately_seen, facts=(dict(state.discards), state.cards))}
    return Document("table", "pdf/table.html", view, state.round, shared=True)


def gm_document(state: State) -> Document:
    view = {**views.table(state), "race": views.race(state), "concerns": []}
    return Document("report", "pdf/report.html", view, state.round)


def sheet_document(state: State, player: PlayerId) -> Document:
    return Document(f"roster-{player}", "pdf/sheet.html", views.sheet(state, player), state.round)


def welcome(play: Play) -> None:
    """The first mail, which is also the notice of whoever is to play."""
    state = play.state
    table = table_document(state)
    for reader in (*state.players, GM):
        documents = [table] if reader is None else [table, sheet_document(state, reader)]
        subject = note("subject_first_turn" if reader and views.is_on_turn(state, reader) else "subject_dream_begins")
        play.reports.append(Report(reader, subject, "mail/welcome.txt", views.position(state, reader), documents))


def publish(play: Play) -> None:
    state = play.state
    threats = set(state.warned_of)
    if state.ending:
        _tell_the_end(play)
    else:
        wait = flow.waits(state)[0]
        readers: tuple[Viewer, ...] = wait.owed_by if wait.deadline else (GM,)
        if wait.id != state.announced:
            state.announced = wait.id
            subject = note(f"subject_{wait.id.partition('-')[0]}", round=state.round)
            documents = [] if wait.deadline and state.agenda else [table_document(state)]
            for reader in (reader for reader in readers if all(report.to != reader for report in play.reports)):
                view = views.position(state, reader)
                files = [gm_document(state), *documents] if reader is GM else documents
                play.reports.append(Report(reader, subject, "mail/notice.txt", view, files))
        if not state.agenda:
            _warn(state)
    for player in state.players:
        has_report = any(report.to == player for report in play.reports)
        if has_report or state.seats[player].has_news:
            known = len(play.happenings)
            _send_news(play, player, has_report)
            # Only a new threat of a win is worth a mail of its own.
            can_wait = threats.issuperset(state.warned_of)
            play.happenings[known:] = [replace(one, can_wait=can_wait) for one in play.happenings[known:]]


def _warn(state: State) -> None:
    """Everybody hears at once when somebody else has come within one turn of winning."""
    threats = tuple(views.threats(state))
    for threat in set(threats) - set(state.warned_of):
        for player in state.after(threat):
            state.seats[player].has_news = True
    state.warned_of = threats


def _send_news(play: Play, player: PlayerId, has_report: bool) -> None:
    state, seat = play.state, play.state.seats[player]
    shown = state.chronicle[max(0, seat.heard - 1)]
    unheard = (entry for entry in state.chronicle[seat.heard :] if entry.secret_of in ("", player))
    for (number, turn), grouped in groupby(unheard, lambda entry: (entry.round, entry.turn)):
        entries = list(grouped)
        if turn != shown.turn:
            play.tell(_BLANK_LINE, player)
        if number != shown.round:
            play.tell(note("round_opens", round=number), player)
        shown = entries[-1]
        if public := [entry for entry in entries if not entry.secret_of]:
            play.tell(
                note("sentences", sentences=Deferred(make=paragraph, facts=(public, player, state.cards))), player
            )
        for secret in (entry.what for entry in entries if entry.secret_of):
            play.tell(note("secret", what=secret), player)
    seat.heard, seat.has_news = len(state.chronicle), False
    if not has_report:
        counts = {"soul": seat.soul, "fragments": len(seat.fragments), "hyperboles": len(seat.hand)}
        standing = [*views.warnings(state, player), note("own_summary", current=state.current, **counts)]
        if (question := questions.open_question(state)) and question.owed_by:
            waiting = "waiting_for_reactions" if question.kind == "window" else "waiting_for_choice"
            standing.append(note(waiting, players=question.owed_by))
        play.tell(_BLANK_LINE, player)
        for what in standing:
            play.tell(what, player, for_now=True)


def _tell_the_end(play: Play) -> None:
    state = play.state
    assert state.ending
    state.agenda, state.conditions = (), ()
    play.log(state.ending)
    chronicle = Document("chronicle", "pdf/chronicle.html", views.chronicle(state), state.round, shared=True)
    view = views.position(state, GM)
    for reader in (*state.players, GM):
        play.reports.append(Report(reader, note("subject_game_over"), "mail/ending.txt", view, [chronicle]))
