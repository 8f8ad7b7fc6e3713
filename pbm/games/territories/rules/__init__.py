"""The rules of the map: moves, battles, retreats and scores."""
