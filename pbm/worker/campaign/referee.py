"""One campaign, loaded: gives inputs to its game, and keeps the state, the dice and the journal in step."""

from dataclasses import asdict, replace
from functools import cached_property, lru_cache, partial
from typing import Any

from pydantic_core import from_json, to_json

from pbm.club.calendar import Calendar
from pbm.club.campaign_settings import CampaignSettings
from pbm.engine.copy_on_write import CopyOnWrite
from pbm.engine.dice import Dice, PhysicalRoll
from pbm.engine.notes import CommandError, Note, note
from pbm.engine.orders import Order
from pbm.engine.parsing.line_parser import Grammar
from pbm.engine.protocol import (
    FINISHED,
    GM,
    Happening,
    Input,
    Join,
    Orders,
    PlayerId,
    Proceed,
    Refusal,
    Report,
    Step,
    Viewer,
    Wait,
)
from pbm.engine.registry import game_names, load_game
from pbm.engine.setup import Setup
from pbm.mailboxes import mailbox_of
from pbm.store import journal
from pbm.store.mail_metadata import Owed
from pbm.store.models import Campaign, Seat, Snapshot
from pbm.store.sql import run
from pbm.store.states import StoredState
from pbm.worker.campaign.info_lookup import Topics
from pbm.worker.campaign.receipt import Receipt, Reply
from pbm.worker.runtime.open_club import Club
from pbm.worker.runtime.outbox import drop_reports
from pbm.worker.runtime.shared_words import LOOK_UPS, NONE, is_shared, makes_sense, specs_for_reading
from pbm.worker.runtime.subjects import new_code


def campaign_named(name: str) -> Campaign:
    started = list(Campaign.select().order_by(Campaign.id))
    if found := next((campaign for campaign in started if campaign.name == name), None):
        return found
    raise CommandError(note("campaign_not_started", name=name))


@lru_cache(maxsize=256)
def _settings_from(stored: bytes) -> CampaignSettings:
    return CampaignSettings.model_validate(from_json(stored))


class Referee:
    """Lives for one transaction. What it has to tell piles up until `queue_pending_mail` queues it as mail.

    A GM's news waits for their next mail, unless `gm_must_hear` it now. `appointments` are calendar entries for
    the mail that each of those players is about to get.
    """

    def __init__(self, club: Club, campaign: Campaign) -> None:
        if campaign.game not in game_names():
            raise CommandError(note("game_not_installed", game=campaign.game, name=campaign.name))
        self.club = club
        self.campaign = campaign
        self.game = load_game(campaign.game)
        if campaign.state_format > self.game.state_format:
            raise CommandError(note("database_is_newer"))
        self.happenings: list[Happening] = []
        self.reports: list[Report] = []
        self.replies: dict[int, Reply] = {}
        self.closed_turns: list[int] = []
        self.gm_must_hear = False
        self.appointments: dict[Viewer, Owed] = {}
        self._stored = StoredState(campaign, club.states)
        self._seats_by_id: dict[int, Seat] = {}
        self._waits: tuple[Any, list[Wait]] = (None, [])

    @cached_property
    def state(self) -> Any:
        return self._stored.read(lambda stored: self.game.load(stored, self.campaign.state_format))

    @cached_property
    def settings(self) -> CampaignSettings:
        return _settings_from(to_json(self.campaign.settings))

    @cached_property
    def every_seat(self) -> list[Seat]:
        """Applicants and those who have left too."""
        found = Seat.where("campaign_id = ? ORDER BY id", self.campaign.id)
        return [self._seats_by_id.setdefault(seat.id, seat) for seat in found]

    @property
    def seats(self) -> list[Seat]:
        return [seat for seat in self.every_seat if seat.status == "active"]

    @property
    def players(self) -> list[PlayerId]:
        return [seat.player for seat in self.seats if seat.player]

    @property
    def a_gm_plays(self) -> bool:
        return any(self.played_by(seat) for seat in self.seats if seat.player is GM)

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar.of(self.settings.deadlines, self.club.zone)

    @property
    def waits(self) -> list[Wait]:
        if self._waits[0] is not self.state:
            self._waits = (self.state, list(self.game.waits(self.state)))
        return list(self._waits[1])

    @property
    def finished(self) -> bool:
        return self.campaign.phase == FINISHED

    def seat(self, seat_id: int) -> Seat:
        """The same object as in `every_seat`. Most mails concern no other seat, so it is loaded alone."""
        if seat_id not in self._seats_by_id:
            (self._seats_by_id[seat_id],) = Seat.where("id = ? AND campaign_id = ?", seat_id, self.campaign.id)
        return self._seats_by_id[seat_id]

    def seat_of(self, player: PlayerId, status: str = "active") -> Seat | None:
        return next((seat for seat in self.every_seat if (seat.player, seat.status) == (player, status)), None)

    def add_seat(self, player: Viewer, addresses: list[str], language: str = "", status: str = "active") -> Seat:
        known = self.every_seat
        fields = {"player": player, "addresses": addresses, "language": language or self.campaign.language}
        seat: Seat = Seat.create(campaign=self.campaign, code=new_code(), status=status, **fields)
        known.append(seat)
        self._seats_by_id[seat.id] = seat
        return seat

    def played_by(self, gm: Seat) -> Seat | None:
        """The seat in which this GM also plays."""
        own = {mailbox_of(address) for address in gm.addresses}
        return next((s for s in self.seats if s.player and own & set(map(mailbox_of, s.addresses))), None)

    def grammar(self, speaker: Viewer) -> Grammar:
        people = run("SELECT player, status FROM seat WHERE campaign_id = ? ORDER BY id", self.campaign.id).fetchall()

        def named(wanted: str) -> dict[str, list[str]]:
            return {player: [] for player, status in people if player and status == wanted}

        names = {
            **self.game.names(self.state),
            "player": named("active"),
            "applicant": named("applicant"),
            "former": named("left"),
            "roll": {name: [] for name in (*(spec.name for spec in self.game.rolls), NONE)},
        }
        vocabulary = self.club.vocabulary(self.game).with_names(names)
        return Grammar.of(specs_for_reading(self.game), vocabulary, speaker, partial(self._refine, speaker))

    def topics(self, viewer: Viewer) -> Topics:
        return Topics(self.game, self.state, viewer, self.grammar(viewer).vocabulary)

    def write_to(self, seat: Seat) -> Receipt:
        """A receipt for somebody who did not write, such as the player whose orders the GM entered."""
        return self.replies.setdefault(seat.id, Reply(seat, Receipt(), seat.addresses[0])).receipt

    def tell(self, what: Note, *audience: Viewer, can_wait: bool = False) -> None:
        self.happenings.append(Happening(what, audience, can_wait))

    def tell_everyone(self, what: Note, can_wait: bool = False) -> None:
        self.tell(what, *(seat.player for seat in self.seats), can_wait=can_wait)

    def start(self, setup: Setup) -> None:
        dice = self._dice()
        self._record("start", setup)
        self._keep(self.game.start(setup, dice), dice)

    def play(self, given: Input) -> list[Note] | Refusal:
        if self.campaign.locked and isinstance(given, Proceed):
            # Orders that a rewind put back in place would run again before the GM could mend anything.
            return []
        dice = self._dice()
        step = self.game.handle(self.state, self._with_past(given), dice)
        if isinstance(step, Refusal):
            return step
        moves_on = self.game.progress(step.state) != self.game.progress(self.state)
        if moves_on:
            self._snapshot()
        if moves_on or not isinstance(given, Proceed) or (step.state is not self.state and step.state != self.state):
            self._record(type(given).__name__.lower(), given)
        elif isinstance(step.state, CopyOnWrite) and not (step.happenings or step.reports or dice.rolled):
            return step.answer
        self._keep(step, dice)
        return step.answer

    def dry_run(self, state: Any, given: Input) -> Step[Any] | Refusal:
        """Tries an input with stand-in dice, and keeps nothing."""
        return self.game.handle(state, self._with_past(given), Dice.stand_in())

    def pretend_joined(self, player: PlayerId) -> Refusal | None:
        """Makes the state as if this applicant had joined. After this, the referee must make only dry runs."""
        step = self.dry_run(self.state, Join(player))
        if isinstance(step, Refusal):
            return step
        self.state = step.state
        return None

    def undo_to(self, snapshot: Snapshot) -> None:
        """Goes back, and marks all that followed as undone. Results that have not left yet are dropped."""
        campaign = self.campaign
        journal.record(campaign, snapshot.turn, self.club.now, journal.REWIND, {"back_to": snapshot.journal_end})
        Snapshot.update(undone=True).where(Snapshot.campaign == campaign, Snapshot.id >= snapshot.id).execute()
        for seat in self.seats:
            drop_reports(seat)
        self.reports, self.closed_turns = [], []
        self.state = self.game.load(snapshot.state, snapshot.state_format)
        self._stored.write(self.state)
        campaign.turn, campaign.phase = self.game.progress(self.state)
        campaign.turn_opened_at = self.club.now
        # A step that no earlier mail has in its subject, so that a stale RESOLVE closes nothing.
        campaign.step = (
            Snapshot.select().where(Snapshot.campaign == campaign, Snapshot.turn == campaign.turn).count() + 2
        )
        campaign.save()

    def _with_past(self, given: Input) -> Input:
        return replace(given, past=self._state_at_close) if isinstance(given, Orders) and given.speaker is GM else given

    def _state_at_close(self, turn: int) -> Any:
        """Just before that turn closed; None if it has not."""
        of_turn = Snapshot.campaign == self.campaign, Snapshot.turn == turn, ~Snapshot.undone
        last = Snapshot.select().where(*of_turn).order_by(Snapshot.id.desc()).first()
        is_closed = last and (turn < self.campaign.turn or self.finished)
        return self.game.load(last.state, last.state_format) if is_closed else None

    def _refine(self, speaker: Viewer, given: Order) -> Order | None:
        if not is_shared(given.word, gm=speaker is GM, game=self.game):
            return self.game.refine(self.state, speaker, given)
        if given.word in LOOK_UPS:
            return self.topics(speaker).refined(given)
        return given if makes_sense(given) else None

    def _dice(self) -> Dice:
        # A finished campaign's last seed is public, so anything still rolled needs another.
        turn = self.campaign.turn + self.finished
        physical = [PhysicalRoll(roll["key"], tuple(roll["faces"])) for roll in self.campaign.physical_rolls]
        # After a rewind, the next turn has rolls too.
        recorded = (roll for number in (turn, turn + 1) for roll in journal.rolls(self.campaign, number))
        return Dice(partial(journal.seed, self.campaign), turn, recorded, physical)

    def _record(self, kind: str, content: Any) -> None:
        journal.record(self.campaign, self.campaign.turn, self.club.now, kind, content)

    def _snapshot(self) -> None:
        Snapshot.create(
            campaign=self.campaign,
            turn=self.campaign.turn,
            phase=self.campaign.phase,
            taken_at=self.club.now,
            state_format=self.game.state_format,
            state=self.state,
            journal_end=journal.last_id(self.campaign),
        )

    def _keep(self, step: Step[Any], dice: Dice) -> None:
        campaign = self.campaign
        self.state = step.state
        self._waits = (None, [])
        self._stored.write(step.state)
        for roll in dice.rolled:
            journal.record_roll(campaign, self.club.now, roll)
        for misfit in dice.misfits:
            self.tell(note("physical_roll_misfit", label=misfit.key, faces=misfit.faces), GM)
            # Play goes on from pbm's own roll, so a correction cannot wait.
            self.gm_must_hear = True
        self.happenings += step.happenings
        self.reports += step.reports

        turn, phase = self.game.progress(step.state)
        if (turn, phase) != (campaign.turn, campaign.phase):
            self.closed_turns += range(campaign.turn, turn + (phase == FINISHED))
            if turn != campaign.turn:
                campaign.step, campaign.turn_opened_at = 0, self.club.now
            if campaign.locked:
                campaign.locked, campaign.paused_at = False, campaign.restored_at
            campaign.turn, campaign.phase, campaign.step = turn, phase, campaign.step + 1
        if campaign.physical_rolls:
            campaign.physical_rolls = [asdict(roll) for roll in dice.physical]
        if campaign.state_format != self.game.state_format:
            campaign.state_format = self.game.state_format
        campaign.save()
