"""The command line."""

import gc

# Imports and PDFs make objects by the million, and few are garbage yet at Python's default of a look every 700.
gc.set_threshold(100_000)
