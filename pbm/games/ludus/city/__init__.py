"""The rules of the map: moves, control, camps and events."""
