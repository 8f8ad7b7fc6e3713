"""Text, maps and PDFs. Sees views, never state."""
