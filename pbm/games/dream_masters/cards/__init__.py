"""Cards, their effects, and the sheet that lists them."""
