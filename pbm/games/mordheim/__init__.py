"""What the Mordheim campaigns share: rosters, purses, battle reports, the post-battle sequence and the market."""
