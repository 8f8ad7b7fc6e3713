"""A play-by-mail referee for tabletop campaigns."""
