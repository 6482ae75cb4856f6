"""Turns source code into the hashes by which it is compared."""
