"""RELOAD: the campaign's files are read again."""

from pbm.club.campaign import read_campaign
from pbm.engine.notes import Refused, note
from pbm.engine.protocol import GM, Join, Refusal, Reload
from pbm.engine.text import phrase
from pbm.worker.orders.handlers.seats import part_with, welcome
from pbm.worker.orders.request import Act
from pbm.worker.outbound.map_setting import keep_picture
from pbm.worker.runtime import incidents


def reload(act: Act) -> None:
    referee = act.referee
    club, campaign = referee.club, referee.campaign
    try:
        files = read_campaign(club.home, campaign.name, club.settings)
    except Refused as refused:
        raise Refusal(note("reload_failed", why=incidents.described(refused))) from None
    settings = files.settings
    if settings.game != campaign.game:
        raise Refusal(note("reload_other_game"))
    act.play(Reload(files.for_the_game))
    campaign.settings = settings.model_dump(mode="json")
    campaign.language = settings.language or club.settings.language
    campaign.ends_at = settings.ends_at(club.zone)
    campaign.save()
    keep_picture(campaign, files)
    referee.settings = settings
    vars(referee).pop("calendar", None)
    act.say(note("reloaded"))

    gms = {seat.addresses[0]: seat for seat in referee.seats if seat.player is GM}
    for address in settings.gm:
        if address not in gms:
            gms[address] = referee.add_seat(GM, [address])
            welcome(referee, gms[address], note("you_are_gm", name=campaign.name))
    for address in gms.keys() - set(settings.gm):
        part_with(act, gms[address], note("you_are_gm_no_more"))
    known = {phrase(seat.player or "") for seat in referee.every_seat}
    for row in files.setup.players:
        if phrase(row["name"]) not in known:
            _seat_newcomer(act, row["name"], row["email"].split(), row["language"])


def _seat_newcomer(act: Act, name: str, addresses: list[str], language: str) -> None:
    if isinstance(outcome := act.referee.play(Join(name)), Refusal):
        act.answer.fail(outcome)
        return
    act.referee.tell_everyone(note("player_joined", player=name))
    welcome(act.referee, act.referee.add_seat(name, addresses, language), note("application_approved", name=name))
