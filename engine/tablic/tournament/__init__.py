"""Pairings and standings as pure functions. An entrant is its seed: 1 is the strongest."""
