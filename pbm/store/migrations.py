"""The schema, as the steps that build it. A released step is never edited: a change is a new step at the end."""

from collections.abc import Callable, Sequence

from peewee import SqliteDatabase

from pbm.store.upgrade_mail import mark_refused_addresses, split_contexts

Migration = Callable[[SqliteDatabase], None]

_FIRST_SCHEMA = """
CREATE TABLE marker (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE bookmark (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE campaign (
    id INTEGER NOT NULL PRIMARY KEY, name TEXT NOT NULL UNIQUE, game TEXT NOT NULL, language TEXT NOT NULL,
    settings TEXT NOT NULL, state_format INTEGER NOT NULL, turn INTEGER NOT NULL, phase TEXT NOT NULL,
    step INTEGER NOT NULL, started_at TEXT NOT NULL, turn_opened_at TEXT NOT NULL, ends_at TEXT,
    physical_rolls TEXT NOT NULL, paused_at TEXT, locked INTEGER NOT NULL, restored_at TEXT);
CREATE TABLE state_part (
    id INTEGER NOT NULL PRIMARY KEY, campaign_id INTEGER NOT NULL REFERENCES campaign (id), path TEXT NOT NULL,
    content TEXT NOT NULL, UNIQUE (campaign_id, path));
CREATE TABLE snapshot (
    id INTEGER NOT NULL PRIMARY KEY, campaign_id INTEGER NOT NULL REFERENCES campaign (id), turn INTEGER NOT NULL,
    phase TEXT NOT NULL, taken_at TEXT NOT NULL, state_format INTEGER NOT NULL, state TEXT NOT NULL,
    journal_end INTEGER NOT NULL, undone INTEGER NOT NULL);
CREATE INDEX snapshot_by_turn ON snapshot (campaign_id, turn);
CREATE TABLE journal (
    id INTEGER NOT NULL PRIMARY KEY, campaign_id INTEGER NOT NULL REFERENCES campaign (id), turn INTEGER NOT NULL,
    at TEXT NOT NULL, format INTEGER NOT NULL, kind TEXT NOT NULL, content TEXT NOT NULL);
CREATE INDEX journal_by_turn ON journal (campaign_id, turn, kind);
CREATE TRIGGER journal_keeps_rows BEFORE DELETE ON journal BEGIN SELECT RAISE(ABORT, 'append-only'); END;
CREATE TRIGGER journal_keeps_values BEFORE UPDATE ON journal BEGIN SELECT RAISE(ABORT, 'append-only'); END;
CREATE TABLE seed (
    id INTEGER NOT NULL PRIMARY KEY, campaign_id INTEGER NOT NULL REFERENCES campaign (id), turn INTEGER NOT NULL,
    secret TEXT NOT NULL);
CREATE INDEX seed_by_turn ON seed (campaign_id, turn);
CREATE TABLE seat (
    id INTEGER NOT NULL PRIMARY KEY, campaign_id INTEGER NOT NULL REFERENCES campaign (id), player TEXT,
    addresses TEXT NOT NULL, language TEXT NOT NULL, code TEXT NOT NULL UNIQUE, status TEXT NOT NULL,
    ordered_at TEXT, missed_at TEXT, missed_turns TEXT NOT NULL, away_until TEXT, standing TEXT NOT NULL,
    application TEXT NOT NULL, locked_turns TEXT NOT NULL, news TEXT NOT NULL, told TEXT NOT NULL, digest_at TEXT);
CREATE TABLE deadline (
    id INTEGER NOT NULL PRIMARY KEY, campaign_id INTEGER NOT NULL REFERENCES campaign (id), wait TEXT NOT NULL,
    opened_at TEXT NOT NULL, set_for TEXT NOT NULL, early_at TEXT, wait_asked INTEGER NOT NULL,
    reminded TEXT NOT NULL, notices TEXT NOT NULL, UNIQUE (campaign_id, wait));
CREATE TABLE incoming (
    id INTEGER NOT NULL PRIMARY KEY, fingerprint TEXT NOT NULL UNIQUE, arrived_at TEXT NOT NULL, content BLOB NOT NULL,
    truncated INTEGER NOT NULL, rule TEXT NOT NULL, status TEXT NOT NULL, seat_id INTEGER REFERENCES seat (id),
    text TEXT NOT NULL);
CREATE INDEX incoming_by_status ON incoming (status, arrived_at);
CREATE INDEX incoming_by_seat ON incoming (seat_id);
CREATE TABLE held (
    id INTEGER NOT NULL PRIMARY KEY, seat_id INTEGER NOT NULL REFERENCES seat (id), turn INTEGER NOT NULL,
    step INTEGER NOT NULL, arrived_at TEXT NOT NULL, asked_at TEXT NOT NULL, on_time INTEGER NOT NULL,
    orders TEXT NOT NULL, status TEXT NOT NULL);
CREATE INDEX held_by_seat ON held (seat_id, status);
CREATE TABLE document (
    id INTEGER NOT NULL PRIMARY KEY, campaign_id INTEGER NOT NULL REFERENCES campaign (id), turn INTEGER NOT NULL,
    file_name TEXT NOT NULL, template TEXT NOT NULL, language TEXT NOT NULL, context TEXT NOT NULL);
CREATE TABLE outgoing (
    id INTEGER NOT NULL PRIMARY KEY, seat_id INTEGER NOT NULL REFERENCES seat (id), recipient TEXT NOT NULL,
    message_id TEXT NOT NULL UNIQUE, in_reply_to TEXT NOT NULL, subject TEXT NOT NULL, tag TEXT NOT NULL,
    template TEXT NOT NULL, context TEXT NOT NULL, documents TEXT NOT NULL, queued_at TEXT NOT NULL,
    next_try_at TEXT NOT NULL, expires_at TEXT, tries INTEGER NOT NULL, left_at TEXT, status TEXT NOT NULL,
    text TEXT NOT NULL);
CREATE INDEX outgoing_by_status ON outgoing (status, next_try_at);
CREATE INDEX outgoing_by_recipient ON outgoing (recipient, queued_at);
CREATE INDEX outgoing_by_seat ON outgoing (seat_id);
CREATE TABLE trouble (
    key TEXT NOT NULL PRIMARY KEY, campaign_id INTEGER REFERENCES campaign (id), what TEXT NOT NULL,
    since TEXT NOT NULL, told INTEGER NOT NULL);
"""


def _create_schema(database: SqliteDatabase) -> None:
    for statement in _FIRST_SCHEMA.strip().split(";\n"):
        database.execute_sql(statement)


def _second_schema(database: SqliteDatabase) -> None:
    split_contexts(database)
    mark_refused_addresses(database)
    # An incident is cleared by its template's name.
    database.execute_sql("UPDATE trouble SET key = replace(key, '/mail/twin.html', '/mail/html_part.html')")
    database.execute_sql("ALTER TABLE held ADD COLUMN is_reading INTEGER NOT NULL DEFAULT 0")
    database.execute_sql("ALTER TABLE deadline ADD COLUMN moved_for_outage INTEGER NOT NULL DEFAULT 0")
    database.execute_sql("CREATE TABLE pack (id INTEGER NOT NULL PRIMARY KEY, content BLOB NOT NULL)")
    database.execute_sql("CREATE TABLE packing (id INTEGER NOT NULL PRIMARY KEY, size INTEGER NOT NULL)")
    # So the next tick packs what is old.
    database.execute_sql("INSERT INTO packing (size) VALUES (0)")


MIGRATIONS: Sequence[Migration] = (_create_schema, _second_schema)
