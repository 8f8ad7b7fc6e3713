"""The chronicle as it is told in a mail."""
