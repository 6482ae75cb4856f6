"""Runs the site: its processes, commands, health, metrics and backups."""
