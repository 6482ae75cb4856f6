"""Measuring one bot against another: a match's tally, and the sequential test of a new version."""
