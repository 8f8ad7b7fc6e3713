"""From a queued mail to its message: text, HTML, PDFs and calendar entry."""
