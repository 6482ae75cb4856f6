"""A league is a rule set, a seating and limits, under which its bots play."""
