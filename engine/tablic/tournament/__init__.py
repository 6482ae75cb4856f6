"""Pairings and standings as pure functions. An entrant is its rank in the seeding: 1 is the strongest."""
