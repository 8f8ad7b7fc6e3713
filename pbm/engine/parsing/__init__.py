"""From typed text to orders."""
