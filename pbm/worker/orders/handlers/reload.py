"""RELOAD: the campaign's files are read again."""

from pbm.club.campaign import read_campaign
from pbm.engine.notes import CommandError, note
from pbm.engine.protocol import GM, Join, Refusal, Reload
from pbm.engine.text import folded_words
from pbm.worker.orders.handlers.seats import close_seat, welcome
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.outbound.map_setting import keep_picture


@handles("RELOAD")
def reload(request: OrderRequest) -> None:
    referee = request.referee
    club, campaign = referee.club, referee.campaign
    try:
        files = read_campaign(club.home, campaign.name, club.settings)
    except CommandError as refused:
        raise Refusal(note("reload_failed", why=refused.as_note())) from None
    settings = files.settings
    if settings.game != campaign.game:
        raise Refusal(note("reload_other_game"))
    request.play(Reload(files.for_the_game))
    campaign.settings = settings.model_dump(mode="json")
    campaign.language = settings.language or club.settings.language
    campaign.ends_at = settings.ends_at(club.zone)
    campaign.save()
    keep_picture(campaign, files)
    referee.settings = settings
    vars(referee).pop("calendar", None)
    request.say(note("reloaded"))

    gms = {seat.addresses[0]: seat for seat in referee.seats if seat.player is GM}
    for address in settings.gm:
        if address not in gms:
            gms[address] = referee.add_seat(GM, [address])
            welcome(referee, gms[address], note("you_are_gm", name=campaign.name))
    for address in gms.keys() - set(settings.gm):
        close_seat(request, gms[address], note("you_are_gm_no_more"))
    known = {folded_words(seat.player or "") for seat in referee.every_seat}
    for row in files.setup.players:
        if folded_words(row["name"]) not in known:
            _seat_newcomer(request, row["name"], row["email"].split(), row["language"])


def _seat_newcomer(request: OrderRequest, name: str, addresses: list[str], language: str) -> None:
    if isinstance(outcome := request.referee.play(Join(name)), Refusal):
        request.receipt.fail(outcome)
        return
    request.referee.tell_everyone(note("player_joined", player=name))
    welcome(
        request.referee, request.referee.add_seat(name, addresses, language), note("application_approved", name=name)
    )
