"""Matches: queued, played on a worker, and stored with their records."""
