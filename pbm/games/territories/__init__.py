"""The territory campaign: warbands move over a map of Mordheim and its country, and score the fields they hold."""
