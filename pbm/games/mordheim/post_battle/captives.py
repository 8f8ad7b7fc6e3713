"""Captured heroes. One stays on his own roster, marked with his captor, until the captor has decided."""

from pbm.engine.notes import Note, note
from pbm.engine.protocol import PlayerId, Refusal
from pbm.games.mordheim.market import free_recruits
from pbm.games.mordheim.post_battle.experience import gain_experience
from pbm.games.mordheim.warband.context import WarbandContext
from pbm.games.mordheim.warband.equipment import loose_gear
from pbm.games.mordheim.warband.losses import kill, remove
from pbm.games.mordheim.warband.pending import Choice
from pbm.games.mordheim.warband.roster import Member, gear_labels


def take(context: WarbandContext, hero: Member, captor: PlayerId) -> None:
    hero.captor = captor
    context.say(note("held_captive", name=hero.name, captor=captor))
    _ask_captor(context.of(captor), context.player, hero, may_ransom=True)


def _ask_captor(context: WarbandContext, owner: PlayerId, hero: Member, may_ransom: bool) -> None:
    # By its type alone, as the captor may be kept on paper.
    rules = context.rulebook.rules_of(context.band.type)
    fates = ["release", "sell", *(fate for rule in rules for fate in rule.fates), *(["ransom"] if may_ransom else [])]
    fates = [fate for fate in fates if fate == "release" or not any(fate in rule.barred_fates for rule in rules)]
    kind = "ask_captive" if "sell" in fates else "ask_captive_unsold"
    question = note(kind if may_ransom else "ask_captive_again", name=hero.name, owner=owner)
    context.ask("captive", question, fates, "release", owner=owner, hero=hero.key)


def _held(context: WarbandContext, choice: Choice) -> Member | None:
    band = context.bands.get(choice.details["owner"])
    hero = band.roster.member(choice.details["hero"]) if band and band.roster else None
    return hero if hero and hero.captor == context.player else None


def _tell_both(context: WarbandContext, other: PlayerId, what: Note) -> None:
    context.say(what)
    context.log(other, what)


def demand_ransom(context: WarbandContext, choice: Choice, amount: int) -> None:
    if hero := _held(context, choice):
        owner = choice.details["owner"]
        context.say(note("ransom_demanded", name=hero.name, owner=owner, amount=amount))
        question = note("ask_ransom", name=hero.name, captor=context.player, amount=amount)
        context.of(owner).ask("ransom", question, ["yes", "no"], "no", hero, amount=amount)


def answer_captive(context: WarbandContext, choice: Choice, answer: str) -> None:
    hero, owner = _held(context, choice), choice.details["owner"]
    if not hero:
        return
    if answer == "release":
        hero.captor = ""
        _tell_both(context, owner, note("captive_released", name=hero.name, captor=context.player))
        return
    remove_captive(
        context, choice, note(f"captive_{answer}", name=hero.name, captor=context.player), dies=answer != "sell"
    )
    if answer == "sell":
        price, faces = context.amount(context.rulebook.tables.captive_price, "price")
        context.say(note("captive_fetches", amount=price, faces=faces))
        context.band.receive(price, note("ledger_captive", name=hero.name))
    elif not context.band.roster:
        context.say(note(f"captive_{answer}_on_paper"))
    elif answer == "zombie":
        free_recruits.raise_zombies(context, 1)
    elif leader := context.roster.leader:
        gain_experience(context, leader, 1)


def remove_captive(context: WarbandContext, choice: Choice, what: Note, dies: bool = True) -> bool:
    """The captive is gone for good, and his captor keeps his gear. False if he was held no longer."""
    hero, owner = _held(context, choice), choice.details["owner"]
    if not hero:
        return False
    _tell_both(context, owner, what)
    if gear := loose_gear(context.rulebook, hero):
        context.say(note("captive_gear", items=gear_labels(context.rulebook, gear)))
    if context.band.roster:
        context.roster.stash += [piece.model_copy(update={"paid": None}) for piece in gear]
    (kill if dies else remove)(context.of(owner), hero)
    return True


def answer_ransom(context: WarbandContext, choice: Choice, answer: str) -> None:
    hero, amount = context.roster.member(choice.member), choice.details["amount"]
    if not hero or hero.captor not in context.bands:
        return
    captor = hero.captor
    if answer == "no":
        _tell_both(context, captor, note("ransom_refused", name=hero.name, owner=context.player))
        _ask_captor(context.of(captor), context.player, hero, may_ransom=False)
        return
    if context.purse < amount:
        raise Refusal(note("cannot_afford", amount=amount, gold=context.purse))
    context.band.enter(-amount, note("ledger_ransom", name=hero.name))
    context.bands[captor].receive(amount, note("ledger_ransom", name=hero.name))
    hero.captor = ""
    _tell_both(context, captor, note("ransom_paid", name=hero.name, owner=context.player, amount=amount))
