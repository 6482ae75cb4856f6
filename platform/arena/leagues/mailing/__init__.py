"""Notices by mail: what each person has chosen, single letters, the daily digest, and unsubscribing."""
