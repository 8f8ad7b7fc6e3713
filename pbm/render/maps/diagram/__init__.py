"""Maps of a board that has no artwork: a card for each section, a line for each border."""
