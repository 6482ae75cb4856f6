"""Speaks LTI through pylti1p3, and makes up for what that library leaves out."""
