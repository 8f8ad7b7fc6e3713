"""The phases of a turn, in their order."""
