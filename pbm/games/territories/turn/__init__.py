"""The phases of a round, and the inputs that may come in any of them."""
