"""RELOAD: the campaign's files are read again."""

from collections.abc import Iterator

from pbm.club.campaign import CampaignFiles, read_campaign
from pbm.engine.notes import CommandError, Note, note
from pbm.engine.protocol import GM, Join, Refusal, Reload
from pbm.engine.setup import Row
from pbm.engine.text import folded_words
from pbm.worker.campaign.referee import Referee
from pbm.worker.orders.handlers.reload_changes import Change, changes_in
from pbm.worker.orders.handlers.reload_moves import warn_of_illegal_orders
from pbm.worker.orders.handlers.seats import close_seat, seats_held_by, welcome
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.outbound.map_setting import keep_picture


@handles("RELOAD")
def reload(request: OrderRequest) -> None:
    referee = request.referee
    club, campaign = referee.club, referee.campaign
    try:
        files = read_campaign(club.home, campaign.name, club.settings, started=True)
    except CommandError as refused:
        raise Refusal(note("reload_failed", why=refused.as_note())) from None
    settings = files.settings
    if settings.game != campaign.game:
        raise Refusal(note("reload_other_game"))
    before, given = referee.state, Reload(files.for_the_game)
    if isinstance(refusal := referee.dry_run(before, given), Refusal):
        raise refusal
    changes = [*changes_in(referee, files), *_changes_of_people(request, files)]
    if doubts := [change.what for change in changes if change.is_doubtful]:
        request.ask_first(note("reload_doubtful", what=doubts))
    request.play(given)
    campaign.settings = settings.model_dump(mode="json")
    campaign.language = settings.language or club.settings.language
    campaign.ends_at = settings.ends_at(club.zone)
    campaign.save()
    keep_picture(campaign, files)
    referee.settings = settings
    vars(referee).pop("calendar", None)
    request.say(note("reloaded"), *([change.what for change in changes] or [note("reload_no_change")]))
    request.say(*_edits_that_do_not_count(referee, files))
    warn_of_illegal_orders(referee, before)

    gms = {seat.addresses[0]: seat for seat in referee.seats if seat.player is GM}
    for address in settings.gm:
        if address not in gms:
            gms[address] = referee.add_seat(GM, [address])
            welcome(referee, gms[address], note("you_are_gm", name=campaign.name))
    for address in gms.keys() - set(settings.gm):
        close_seat(request, gms[address], note("you_are_gm_no_more"))
    for row in _newcomers(referee, files):
        _seat_newcomer(request, row["name"], row["email"].split(), row["language"])


def _newcomers(referee: Referee, files: CampaignFiles) -> list[Row]:
    known = {folded_words(seat.player or "") for seat in referee.every_seat}
    return [row for row in files.setup.players if folded_words(row["name"]) not in known]


def _changes_of_people(request: OrderRequest, files: CampaignFiles) -> Iterator[Change]:
    referee = request.referee
    gms = [seat.addresses[0] for seat in referee.seats if seat.player is GM]
    for address in files.settings.gm:
        if address not in gms:
            yield Change(note("reload_new_gm", address=address))
            players = [seat for seat in referee.seats if seat.player]
            yield from (Change(what, is_doubtful=True) for what in seats_held_by([address], players))
    for address in gms:
        if address not in files.settings.gm:
            yield Change(note("reload_gm_gone", address=address), is_doubtful=address in request.seat.addresses)
    for row in _newcomers(referee, files):
        yield Change(note("reload_new_player", player=row["name"]))
        # A corrected name would seat the same person twice.
        yield from (Change(what, is_doubtful=True) for what in seats_held_by(row["email"].split(), referee.seats))


def _edits_that_do_not_count(referee: Referee, files: CampaignFiles) -> Iterator[Note]:
    listed = {folded_words(row["name"]): row["email"].split() for row in files.setup.players}
    for seat in referee.seats:
        if seat.player and listed.get(folded_words(seat.player), seat.addresses) != seat.addresses:
            yield note("reload_address_ignored", player=seat.player, addresses=seat.addresses)


def _seat_newcomer(request: OrderRequest, name: str, addresses: list[str], language: str) -> None:
    if isinstance(outcome := request.referee.play(Join(name)), Refusal):
        request.receipt.fail(outcome)
        return
    request.referee.tell_everyone(note("player_joined", player=name), can_wait=True)
    welcome(
        request.referee, request.referee.add_seat(name, addresses, language), note("application_approved", name=name)
    )
