"""Where the campaign meets the Mordheim rules: purses, rosters, the post-battle sequence and the market."""
