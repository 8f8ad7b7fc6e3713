"""Dream Masters, the card game by Andrea Giorgio Bonino."""
