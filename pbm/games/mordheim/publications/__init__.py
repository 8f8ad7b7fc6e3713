"""What a campaign publishes: the gazette of each turn, the chronicle that binds them, and the web site."""
