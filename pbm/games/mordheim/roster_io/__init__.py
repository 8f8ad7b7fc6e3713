"""Rosters as people write and read them."""
