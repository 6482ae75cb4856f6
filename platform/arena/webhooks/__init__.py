"""Sends a league's events to Discord, to Slack, or as signed JSON to a program."""
