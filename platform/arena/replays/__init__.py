"""Watching a finished match, having it reviewed, and finding where a version loses."""
