"""Plays many matches for one purpose, such as a tournament, and then has them settled."""
