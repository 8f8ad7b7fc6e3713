"""`pbm schedule`: has this computer tick a club every five minutes, with whichever scheduler it has."""
