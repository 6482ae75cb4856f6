"""Reads a tournament's results, pairings and entries for the pages and the API."""
