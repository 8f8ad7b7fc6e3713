"""Finds the legal orders that plain sentences may mean. `reader.py` is the way in."""
