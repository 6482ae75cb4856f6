"""A league's class list: who its students are, and which account is whose."""
