"""Inputs for a game's rules, with no order reader in between."""

from pbm.engine.orders import order
from pbm.engine.protocol import Orders


def says(speaker, *lines):
    return Orders(speaker, [order(*line.split()) for line in lines])
