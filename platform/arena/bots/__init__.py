"""Bots, their versions, and the check that each version passes."""
