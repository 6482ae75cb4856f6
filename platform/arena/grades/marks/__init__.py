"""Marks that the staff give, such as for a written report."""
