"""Joins a league to a course in a learning platform, such as Moodle or Canvas, through LTI 1.3."""
