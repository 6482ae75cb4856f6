"""English and Serbian, in both scripts."""
