"""How warbands enter the campaign, and what the GM approves or corrects."""
