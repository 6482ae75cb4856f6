"""Scheduled tournaments, from entry to podium."""
