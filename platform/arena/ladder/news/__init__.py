"""News from the leaderboard: a rating is firm, a bot is overtaken, or a league has a new leader.

Ranks change all the time by chance. So news needs a cause, which is a new version or a bot that has left, and
a gap wider than the two ratings' uncertainty.
"""
