"""What every game shares: the Game protocol, dice, the order grammar and the board. Pure."""
