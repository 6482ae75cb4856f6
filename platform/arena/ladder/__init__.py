"""Keeps a league's bots playing, and rates them."""
