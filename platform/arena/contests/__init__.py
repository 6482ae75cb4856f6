"""What organisers publish about a league or a tournament, and what they ask of those who enter."""
