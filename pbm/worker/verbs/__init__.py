"""What each shared order word does. A verb says what happened through its act, or raises a Refusal first."""

from collections.abc import Callable

from pbm.worker.acts import Act
from pbm.worker.verbs import approvals, clock, messages, own_seat, phases, questions, rewinding, rolls, seats

VERBS: dict[str, Callable[[Act], None]] = {
    "HELP": questions.help_me,
    "STATUS": questions.status,
    "MAP": questions.send_map,
    "ROSTER": questions.send_roster,
    "HISTORY": questions.history,
    "RESEND": questions.resend,
    "JOIN": own_seat.join,
    "LANGUAGE": own_seat.language,
    "CONFIRM": own_seat.confirm,
    "CANCEL": own_seat.cancel,
    "WAIT": own_seat.wait,
    "AWAY": own_seat.away,
    "STANDING": own_seat.standing,
    "LEAVE": seats.leave,
    "TELL": messages.tell,
    "ANONYMOUS": messages.tell,
    "ANNOUNCE": messages.announce,
    "RESOLVE": phases.resolve,
    "FINISH": phases.finish,
    "END": phases.end,
    "PREVIEW": phases.preview,
    "ROLL": rolls.enter_roll,
    "EXTEND": clock.extend,
    "DEADLINE": clock.set_deadline,
    "PAUSE": clock.pause,
    "RESUME": clock.resume,
    "APPROVE": approvals.decide,
    "REFUSE": approvals.decide,
    "FOR": approvals.enter_for,
    "REPLAY": approvals.review,
    "SKIP": approvals.review,
    "REMOVE": seats.remove,
    "REPLACE": seats.replace_player,
    "ADDRESS": seats.change_address,
    "REISSUE": seats.reissue,
    "ERASE": seats.erase,
    "RELOAD": seats.reload,
    "REWIND": rewinding.rewind,
    "REOPEN": rewinding.reopen,
}
