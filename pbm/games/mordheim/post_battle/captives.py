"""Captured heroes. One stays on his own roster, marked with his captor, until the captor has decided."""

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId, Refusal
from pbm.games.mordheim.market import free_recruits
from pbm.games.mordheim.post_battle.experience import gain_experience
from pbm.games.mordheim.tables.figures import tags_of
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.losses import remove
from pbm.games.mordheim.warband.pending import Choice
from pbm.games.mordheim.warband.roster import Member, gear_labels

_FATES_BY_KIN = {"zombie": "undead", "sacrifice": "possessed"}


def take(desk: WarbandContext, hero: Member, captor: PlayerId) -> None:
    hero.captor = captor
    desk.say(note("held_captive", name=hero.name, captor=captor))
    _ask_captor(desk.of(captor), desk.player, hero, may_ransom=True)


def _ask_captor(desk: WarbandContext, owner: PlayerId, hero: Member, may_ransom: bool) -> None:
    own = [fate for fate, kin in _FATES_BY_KIN.items() if kin in tags_of(desk.band.type)]
    fates = ["release", "sell", *own, *(["ransom"] if may_ransom else [])]
    question = note("ask_captive" if may_ransom else "ask_captive_again", name=hero.name, owner=owner)
    desk.ask("captive", question, fates, "release", owner=owner, hero=hero.key)


def _held(desk: WarbandContext, choice: Choice) -> Member | None:
    band = desk.bands.get(choice.details["owner"])
    hero = band.roster.member(choice.details["hero"]) if band and band.roster else None
    return hero if hero and hero.captor == desk.player else None


def _tell_both(desk: WarbandContext, other: PlayerId, what: Note) -> None:
    desk.say(what)
    desk.log(other, what)


def demand_ransom(desk: WarbandContext, choice: Choice, amount: int) -> None:
    if hero := _held(desk, choice):
        owner = choice.details["owner"]
        desk.say(note("ransom_demanded", name=hero.name, owner=owner, amount=amount))
        question = note("ask_ransom", name=hero.name, captor=desk.player, amount=amount)
        desk.of(owner).ask("ransom", question, ["yes", "no"], "no", hero, amount=amount)


def settle_fate(desk: WarbandContext, choice: Choice, answer: str) -> None:
    hero, owner = _held(desk, choice), choice.details["owner"]
    if not hero:
        return
    if answer == "release":
        hero.captor = ""
        _tell_both(desk, owner, note("captive_released", name=hero.name, captor=desk.player))
        return
    do_away_with(desk, choice, note(f"captive_{answer}", name=hero.name, captor=desk.player))
    if answer == "sell":
        price, faces = desk.amount(desk.book.tables.captive_price, "price")
        desk.say(note("captive_fetches", amount=price, faces=faces))
        desk.band.receive(price, note("ledger_captive", name=hero.name))
    elif not desk.band.roster:
        desk.say(note(f"captive_{answer}_on_paper"))
    elif answer == "zombie":
        free_recruits.raise_zombies(desk, 1)
    elif leader := desk.roster.leader:
        gain_experience(desk, leader, 1)


def do_away_with(desk: WarbandContext, choice: Choice, what: Note) -> bool:
    """The captive is gone for good, and his captor keeps his gear. False if he was held no longer."""
    hero, owner = _held(desk, choice), choice.details["owner"]
    if not hero:
        return False
    _tell_both(desk, owner, what)
    if hero.gear:
        desk.say(note("captive_gear", items=gear_labels(desk.book, hero.gear)))
    if desk.band.roster:
        desk.roster.stash += [piece.model_copy(update={"paid": None}) for piece in hero.gear]
    remove(desk.of(owner), hero)
    return True


def settle_ransom(desk: WarbandContext, choice: Choice, answer: str) -> None:
    hero, amount = desk.roster.member(choice.member), choice.details["amount"]
    if not hero or hero.captor not in desk.bands:
        return
    captor = hero.captor
    if answer == "no":
        _tell_both(desk, captor, note("ransom_refused", name=hero.name, owner=desk.player))
        _ask_captor(desk.of(captor), desk.player, hero, may_ransom=False)
        return
    if desk.purse < amount:
        raise Refusal(note("cannot_afford", amount=amount, gold=desk.purse))
    desk.band.enter(-amount, note("ledger_ransom", name=hero.name))
    desk.bands[captor].receive(amount, note("ledger_ransom", name=hero.name))
    hero.captor = ""
    _tell_both(desk, captor, note("ransom_paid", name=hero.name, owner=desk.player, amount=amount))
