"""Mail in and out: transports, bytes to new text, and triage. Knows no game."""
