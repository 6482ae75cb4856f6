"""A person at the table with bots."""
