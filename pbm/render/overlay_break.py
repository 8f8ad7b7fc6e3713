"""What parts a map's overlays. It stands alone, so that a process that only makes PDFs loads no map drawing."""

OVERLAY_BREAK = "<!--overlay-->"
