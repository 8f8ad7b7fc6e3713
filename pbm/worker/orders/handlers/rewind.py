"""Going back to the close of an earlier turn's orders."""

from pbm.engine.notes import Note, note
from pbm.engine.orders import order
from pbm.engine.protocol import Join, Leave, Refusal
from pbm.store import journal
from pbm.store.models import Deadline, Snapshot
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders import held_orders
from pbm.worker.orders.handlers.clock import restart_deadlines
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.outbound.dice_hashes import tell_new_hashes
from pbm.worker.runtime.backups import back_up_before_rewind


@handles("REWIND")
def rewind(request: OrderRequest) -> None:
    referee, turn = request.referee, int(request.values[0])
    campaign = referee.campaign
    current_line = Snapshot.select().where(Snapshot.campaign == campaign, ~Snapshot.undone)
    snapshot = current_line.where(Snapshot.turn == turn).order_by(Snapshot.id).first()
    if snapshot is None:
        raise Refusal(note("rewind_impossible", turn=turn))
    request.say(*_what_is_undone(referee, snapshot))
    if not request.values[1:]:
        request.say(note("rewind_asks", line=order("REWIND", turn, "confirm")))
        request.receipt.title = note("subject_rewind")
        return
    request.say(note("backup_made", file=back_up_before_rewind(referee.club)))
    _go_back(referee, snapshot)
    referee.tell_everyone(note("rewound", turn=turn))
    tell_new_hashes(referee)


@handles("REOPEN")
def reopen(request: OrderRequest) -> None:
    if not request.referee.campaign.locked:
        raise Refusal(note("not_locked"))
    if request.referee.campaign.restored_at:
        request.referee.campaign.locked = False
        request.referee.campaign.save()
    else:
        restart_deadlines(request.referee)
    request.referee.tell_everyone(note("reopened", turn=request.referee.campaign.turn))


def _what_is_undone(referee: Referee, snapshot: Snapshot) -> list[Note]:
    campaign = referee.campaign
    later = [entry for entry, undone in journal.history(campaign) if entry.id > snapshot.journal_end and not undone]
    orders = [entry for entry in later if entry.kind == journal.ORDERS and entry.content["speaker"]]
    interventions = [entry for entry in later if entry.kind == journal.INTERVENTION]
    still_sealed = any(wait.sealed for wait in referee.waits)
    revealed = list(range(snapshot.turn, campaign.turn + (not still_sealed)))
    return [
        note(
            "rewind_undoes",
            turn=snapshot.turn,
            closed=snapshot.taken_at,
            current=campaign.turn,
            orders=len(orders),
            players=list(dict.fromkeys(entry.content["speaker"] for entry in orders)) or None,
        ),
        *(note("rewind_after", turn=entry.turn, what=entry.content) for entry in interventions[-20:]),
        note("rewind_secrets", turns=revealed, rolls=sum(entry.kind == journal.ROLL for entry in later)),
    ]


def _go_back(referee: Referee, snapshot: Snapshot) -> None:
    campaign, club = referee.campaign, referee.club
    journal.renew_seeds(campaign, snapshot.turn)
    Deadline.delete().where(Deadline.campaign == campaign).execute()
    referee.undo_to(snapshot)
    campaign.locked, campaign.paused_at = True, club.now
    campaign.ends_at = referee.settings.ends_at(club.zone)
    campaign.save()
    for seat in referee.seats:
        held_orders.cancel_all(seat)
        seat.missed_turns = [turn for turn in seat.missed_turns if turn < snapshot.turn]
        seat.save()
    # Seats are not rewound, so the game hears again of those who came and went.
    in_game = referee.game.status(referee.state)["players"]
    for player in [player for player in in_game if player not in referee.players]:
        referee.play(Leave(player))
    for player in [player for player in referee.players if player not in in_game]:
        referee.play(Join(player))
