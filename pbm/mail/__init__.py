"""Mail in and out: transports, bytes to fresh text, and triage. Knows no game."""
