"""The command line."""

import atexit
import gc

# Imports and PDFs make objects by the million, and few are garbage yet at Python's default of a look every 700.
gc.set_threshold(100_000)


@atexit.register
def _collect_for_the_last_time() -> None:
    """Garbage is finalised, as WeasyPrint's temporary folders need. Python then skips its slow passes over the rest."""
    gc.collect()
    gc.freeze()
