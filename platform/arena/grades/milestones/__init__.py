"""Milestones: beat an opponent by a deadline, for points."""
