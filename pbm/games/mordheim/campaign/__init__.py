"""What every Mordheim campaign has in common: its state, enrolment, battles and bots."""
