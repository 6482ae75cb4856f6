"""The class list: reading it from a file, and linking its rows to accounts."""
