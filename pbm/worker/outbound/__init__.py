"""What mail is queued, and for whom."""
