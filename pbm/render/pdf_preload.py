"""Readies a process for making PDFs. Only the pool's processes import this, or the server that they are forked from."""

import atexit
import gc
import os
import signal
from contextlib import suppress

# Ctrl-C reaches every process of a terminal, and `pbm run` finishes its tick first.
signal.signal(signal.SIGINT, signal.SIG_IGN)
gc.set_threshold(200_000)
# Without Pango it fails again where it is needed, and is reported then.
with suppress(OSError):
    from pbm.render import pdf, pictures  # noqa: F401
gc.freeze()
# Whoever started the tick waits for this process to end. It has nothing to clear away.
atexit.register(os._exit, 0)
