"""Who hears the lines of a mail that are no orders."""

from pbm.engine.notes import note
from pbm.engine.orders import Order, order
from pbm.engine.protocol import GM
from pbm.engine.text import folded_words
from pbm.store.models import Seat
from pbm.worker.campaign.decisions import decisions
from pbm.worker.campaign.receipt import Receipt, RefusedLine
from pbm.worker.inbound.order_rules import OrderMail
from pbm.worker.orders import held_orders
from pbm.worker.orders.handlers.messages import LONGEST_MESSAGE, pass_on
from pbm.worker.outbound.contexts import keep_for_next_mail
from pbm.worker.runtime import subjects

_LONGEST_IN_A_LINK = 600


def take_chat(mail: OrderMail, receipt: Receipt) -> bool:
    """For a mail with no orders. Returns whether its sender needs a receipt."""
    referee, seat, inbound = mail.referee, mail.seat, mail.inbound
    text = " ".join(mail.extracted.text.split())
    waiting = held_orders.confirmations(referee, seat)
    if mail.sentences.is_stray_yes:
        # Its writer may believe that it has settled what another mail asked about.
        is_asked = waiting or (seat.player is GM and decisions(referee))
        receipt.failures += [RefusedLine("", note("no_orders_found"))] if is_asked else []
    elif not mail.sentences.chat or inbound.extractions[0].seat.id != seat.id:
        # Only a greeting, or a file that is not for the game.
        owes = any(seat.player in wait.owed_by for wait in referee.waits)
        if seat.player is GM or (owes and not text) or (waiting and mail.arrival.tag.held):
            receipt.failures.append(RefusedLine("", note("no_orders_found")))
    elif len(text) > LONGEST_MESSAGE:
        receipt.failures.append(RefusedLine("", note("message_not_passed_on", most=LONGEST_MESSAGE)))
    elif (readers := _readers(mail)) and not (_may_tell_a_secret(mail) and not _is_for_a_person(mail)):
        _pass_on(mail, readers, text, receipt)
    else:
        _keep_back(mail, text, receipt)
    # What the game has to say of an attached file.
    receipt.said += [problem.why for problem in mail.sentences.orders.problems if not problem.line]
    if waiting and (receipt.failures or receipt.said):
        receipt.remind_of(waiting)
    return bool(inbound.registered_address(seat) and (receipt.failures or receipt.said))


def take_chat_beside_orders(mail: OrderMail, receipt: Receipt) -> None:
    """It waits for the GM's next mail, unless it asks something or answers a person.

    Chat around a sealed order may give that away.
    """
    referee, seat = mail.referee, mail.seat
    named = {problem.line for problem in receipt.ignored}
    text = " ".join(line for line in mail.sentences.chat if line not in named)
    if seat.player and mail.sentences.loose_questions:
        receipt.offer = _to_the_gm(" ".join(mail.sentences.loose_questions))
    readers = _readers(mail) if mail.sentences.is_a_date or _is_for_a_person(mail) else []
    is_for_a_player = any(reader.player for reader in readers)
    if (
        mail.is_doubtful
        or len(folded_words(text)) < 3
        or (not is_for_a_player and (seat.player is GM or mail.sentences.is_a_date))
    ):
        return
    if len(text) > LONGEST_MESSAGE:
        receipt.said.append(note("message_not_passed_on", most=LONGEST_MESSAGE))
    elif _has_secrets(mail) and (mail.sentences.is_telling or referee.a_gm_plays or is_for_a_player):
        receipt.unread = subjects.without_codes(text)
        receipt.offer = _to_the_gm(text)
    elif readers or "?" in text:
        _pass_on(mail, readers or _gms(mail), text, receipt)
    else:
        for gm in _gms(mail):
            keep_for_next_mail(
                referee, gm, [note("message_to_gm", player=seat.player, text=subjects.without_codes(text))]
            )
        receipt.said.append(note("rest_passed_on"))


def _readers(mail: OrderMail) -> list[Seat]:
    """The writer of the message that it answers, or the opponents in the battle that it is about, or else the GMs."""
    referee, seat, answered = mail.referee, mail.seat, mail.arrival.answered_mail
    may_chat = referee.settings.messages != "off" and not mail.is_doubtful
    if answered and not mail.is_doubtful:
        writer = next((other for other in referee.seats if other.id == answered.metadata.reply_to), None)
        if writer and (may_chat or GM in (writer.player, seat.player)):
            return [writer]
    if answered and may_chat and not _addresses_the_gm(mail):
        owed = {one.wait for one in answered.metadata.owed}
        opponents = {player for wait in referee.waits if wait.id in owed for player in wait.concerns} - {seat.player}
        if found := [other for other in referee.seats if other.player in opponents]:
            return found
    return _gms(mail) if seat.player else []


def _gms(mail: OrderMail) -> list[Seat]:
    return [seat for seat in mail.referee.seats if seat.player is GM]


def _addresses_the_gm(mail: OrderMail) -> bool:
    audiences = mail.referee.grammar(mail.seat.player).vocabulary.index("audience")
    words = set(folded_words(mail.extracted.text))
    return any(key == "gm" and words >= set(name) for name, key in audiences.items())


def _is_for_a_person(mail: OrderMail) -> bool:
    """A reply to another player's message is meant for that player, whatever it names."""
    answered = mail.arrival.answered_mail
    return bool(answered and answered.metadata.reply_to and not _is_nearly_an_order(mail))


def _has_secrets(mail: OrderMail) -> bool:
    referee = mail.referee
    return bool(mail.seat.player) and (referee.game.hides_dice or any(wait.sealed for wait in referee.waits))


def _is_nearly_an_order(mail: OrderMail) -> bool:
    own = {spec.word for spec in mail.referee.game.orders if spec.open_to(gm=False)}
    return any(own.intersection(one.words) or one.only_names for one in mail.sentences.orders.problems)


def _may_tell_a_secret(mail: OrderMail) -> bool:
    return _has_secrets(mail) and (mail.sentences.is_telling or _is_nearly_an_order(mail))


def _pass_on(mail: OrderMail, readers: list[Seat], text: str, receipt: Receipt) -> None:
    answered, seat = mail.arrival.answered_mail, mail.seat
    is_reply = bool(answered and answered.metadata.reply_to == readers[0].id)
    for reader in readers:
        pass_on(mail.referee, seat, reader, text, sender=mail.inbound.parsed.sender if reader.player is GM else "")
    if answered and is_reply and answered.metadata.is_anonymous:
        receipt.said.append(note("reply_passed_on"))
    elif readers[0].player is GM:
        receipt.said.append(note("message_passed_on"))
    else:
        receipt.said.append(note("message_passed_to", players=[reader.player for reader in readers]))
    receipt.title = receipt.title or (None if receipt.said[1:] or receipt.proposals else note("subject_passed_on"))
    receipt.ignored = [problem for problem in mail.sentences.orders.problems if problem.words]


def _keep_back(mail: OrderMail, text: str, receipt: Receipt) -> None:
    seat = mail.seat
    receipt.ignored = [problem for problem in mail.sentences.orders.problems if problem.words or problem.only_names]
    receipt.failures.append(RefusedLine("", note("not_understood" if seat.player else "not_understood_gm")))
    receipt.offer = _to_the_gm(text) if seat.player else None
    receipt.title = note("subject_not_understood")


def _to_the_gm(text: str) -> tuple[Order, ...]:
    said = subjects.without_codes(text)
    return (order("TELL", "gm", f": {said}" if len(said) <= _LONGEST_IN_A_LINK else ":"),)
