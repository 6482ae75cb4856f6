"""Brings a bot to one decision of a recorded game, and stops it there in a debugger."""
