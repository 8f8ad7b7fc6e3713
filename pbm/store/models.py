"""The tables. Every time in them is UTC."""

from datetime import datetime

from peewee import AutoField, BlobField, BooleanField, Field, ForeignKeyField, IntegerField, TextField

from pbm.store.mail_metadata import MailMetadata
from pbm.store.packs import packable
from pbm.store.sql import Table, json_field, model_field, time_field


class Marker(Table):
    """A moment that the worker remembers between ticks."""

    key = TextField(primary_key=True)
    value = time_field()


class Bookmark(Table):
    """How far the inbox has been read, in the transport's own terms."""

    key = TextField(primary_key=True)
    value = TextField()


class Campaign(Table):
    """`step` counts the phases of the turn. `ends_at` is cleared once the game has been told.

    It is `locked` from a rewind until the GM closes or reopens the phase, and has `restored_at` until it resumes.
    """

    id = AutoField()
    name = TextField()
    game = TextField()
    language = TextField()
    settings = json_field()
    state_format = IntegerField()
    turn = IntegerField(default=0)
    phase = TextField(default="")
    step = IntegerField(default=0)
    started_at = time_field()
    turn_opened_at = time_field()
    ends_at = time_field(null=True)
    physical_rolls = json_field(default=list)
    paused_at = time_field(null=True)
    locked = BooleanField(default=False)
    restored_at = time_field(null=True)


class OfCampaign(Table):
    id = AutoField()
    campaign = ForeignKeyField(Campaign, backref="+")
    campaign_id: int


class StatePart(OfCampaign):
    path = TextField()
    content = TextField()


class Snapshot(OfCampaign):
    """The state just before a phase closed. `journal_end` is the id of the last entry that it reflects."""

    turn = IntegerField()
    phase = TextField()
    taken_at = time_field()
    state_format = IntegerField()
    state = packable(json_field())
    journal_end = IntegerField()
    undone = BooleanField(default=False)


class Journal(OfCampaign):
    turn = IntegerField()
    at = time_field()
    format = IntegerField()
    kind = TextField()
    content = json_field()


class Seed(OfCampaign):
    turn = IntegerField()
    secret = TextField()


class Seat(OfCampaign):
    """A player's or, with no `player`, a GM's place in a campaign. Notices go to the first address.

    `status` is applicant, active or left. `locked_turns` are those that this player previewed as a GM. A GM's
    `news` waits for their next mail, and `told` lists the decisions that they have been shown. A player's `told`
    has the dice's hashes that they were last sent.
    """

    player = TextField(null=True)
    addresses = json_field()
    language = TextField()
    code = TextField()
    status = TextField(default="active")
    ordered_at = time_field(null=True)
    missed_at = time_field(null=True)
    missed_turns = json_field(default=list)
    away_until = time_field(null=True)
    standing = json_field(default=list)
    application = json_field(default=list)
    locked_turns = json_field(default=list)
    news = json_field(default=list)
    told = json_field(default=list)
    digest_at = time_field(null=True)


class Deadline(OfCampaign):
    """`notices` maps each player who owes to a mail id. Their first mail from that id on tells them the deadline."""

    wait = TextField()
    opened_at = time_field()
    set_for = time_field()
    early_at = time_field(null=True)
    wait_asked = BooleanField(default=False)
    reminded = json_field(default=list)
    notices = json_field(default=dict)
    moved_for_outage = BooleanField(default=False)

    @property
    def due(self) -> datetime:
        due: datetime = self.early_at or self.set_for
        return due


class Incoming(Table):
    """`status` is new, done or set-aside; after a restore also review, replay or skipped.

    A request to join that waits for `pbm start` is early.
    `seat` and `text` are filled in once it is read.
    """

    id = AutoField()
    fingerprint = TextField()
    arrived_at = time_field()
    content = packable(Field())
    truncated = BooleanField()
    rule = TextField()
    status = TextField(default="new")
    seat = ForeignKeyField(Seat, null=True, backref="+")
    seat_id: int | None
    text = TextField(default="")


class Held(Table):
    """Orders that wait for their owner's word. `status` is open, confirmed or cancelled.

    A reading is what pbm took plain sentences to mean.
    """

    id = AutoField()
    seat = ForeignKeyField(Seat, backref="+")
    seat_id: int
    turn = IntegerField()
    step = IntegerField()
    arrived_at = time_field()
    asked_at = time_field()
    on_time = BooleanField()
    orders = json_field()
    status = TextField(default="open")
    is_reading = BooleanField(default=False)


class Document(OfCampaign):
    """A file to make from a stored view. With no `template`, the context is itself the JSON file.

    `inline` and `recalls` are those of `protocol.Document`.
    """

    turn = IntegerField()
    file_name = TextField()
    template = TextField()
    language = TextField()
    context = packable(json_field())
    inline = BooleanField(default=False)
    recalls = json_field(default=dict)


class Outgoing(Table):
    """`status` is queued, sent, failed or dropped; or waiting, for its reader's next mail; or joined, into a later row.

    `left_at` is when the mail server took it, or first refused it while taking other people's mail.
    """

    id = AutoField()
    seat = ForeignKeyField(Seat, backref="+")
    seat_id: int
    recipient = TextField()
    message_id = TextField()
    in_reply_to = TextField(default="")
    subject = json_field()
    tag = TextField()
    template = TextField()
    context = packable(json_field())
    metadata: MailMetadata = packable(model_field(MailMetadata))
    documents = json_field(default=list)
    queued_at = time_field()
    next_try_at = time_field()
    expires_at = time_field(null=True)
    tries = IntegerField(default=0)
    left_at = time_field(null=True)
    status = TextField(default="queued")
    text = packable(TextField(default=""))


class Pack(Table):
    """Old values of one column, end to end and compressed."""

    id = AutoField()
    content = BlobField()


class Packing(Table):
    """One row, with the database's size in bytes when its old values were last packed."""

    id = AutoField()
    size = IntegerField()


class Incident(Table):
    """Something wrong, kept until it is over so that the GM is told once."""

    key = TextField(primary_key=True)
    campaign = ForeignKeyField(Campaign, null=True, backref="+")
    campaign_id: int | None
    what = json_field()
    since = time_field()
    told = BooleanField(default=False)

    class Meta:
        table_name = "trouble"
