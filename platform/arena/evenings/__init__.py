"""Evenings and the deal of the day: people play the same cards against one bot, and are ranked."""
