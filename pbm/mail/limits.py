"""How much mail pbm is willing to read. Below these limits, reading takes time linear in size."""

MAX_MESSAGE_BYTES = 30 * 1024 * 1024
MAX_DEPTH = 20
MAX_PARTS = 500
MAX_TEXT_CHARACTERS = 1024 * 1024
# The parser works line by line. A mail of the largest size has about 410,000 lines of base64.
MAX_LINES = 600_000
MAX_HTML_TAGS = 200_000
MAX_HEADER_BYTES = 256 * 1024


class OverLimit(Exception):
    """A message is refused; `reason` is the limit's id."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
