"""Which sources are alike, and the evidence."""
