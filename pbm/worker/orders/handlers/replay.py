"""What becomes of mail that is newer than a restored backup."""

from pbm.engine.notes import note
from pbm.engine.protocol import Refusal
from pbm.store.models import Incoming
from pbm.worker.campaign.decisions import mail_to_review
from pbm.worker.orders.request import OrderRequest, handles
from pbm.worker.runtime.shared_words import ALL


@handles("REPLAY", "SKIP")
def review(request: OrderRequest) -> None:
    """REPLAY and SKIP. The worker reads the replayed mail once this one is done."""
    waiting = mail_to_review(request.referee)
    chosen = [mail for mail in waiting if ALL in request.values or str(mail.id) in request.values]
    if not chosen or (ALL not in request.values and len(chosen) < len(set(request.values))):
        raise Refusal(note("no_such_mail_to_review"))
    replays = request.order.word == "REPLAY"
    Incoming.update(status="replay" if replays else "skipped").where(Incoming.id.in_([m.id for m in chosen])).execute()
    request.say(note("mail_replayed" if replays else "mail_skipped", n=len(chosen)))
