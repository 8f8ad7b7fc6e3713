"""Fetching and sending: IMAP, SMTP and Maildir."""
