"""The rules with pictures, and the manual for authors."""
