"""Reads and checks the files that a GM edits."""
