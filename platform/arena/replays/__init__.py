"""Watching a finished match, and having it reviewed."""
