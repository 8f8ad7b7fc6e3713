"""What each reader sees: mails, documents and the map."""
