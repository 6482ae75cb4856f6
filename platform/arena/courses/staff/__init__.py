"""Running a league: its members, its sources, and its passage from year to year."""
