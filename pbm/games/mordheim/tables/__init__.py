"""The rulebook's figures, read from the data files."""
