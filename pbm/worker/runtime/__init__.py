"""One opened club: its settings, clock, outbox, incidents and backups."""
