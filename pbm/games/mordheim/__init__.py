"""What the Mordheim campaigns share: warbands, purses, battle reports and exploration."""
