"""Reads the students out of a CSV or xlsx file, as an office, Moodle or Canvas writes it."""
