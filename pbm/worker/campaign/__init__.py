"""One loaded campaign: its game, its deadlines and what waits for the GM."""
