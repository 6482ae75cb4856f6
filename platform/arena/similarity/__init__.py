"""Finds similar code: reports on a league's bots, and copies of house and reference bots."""
