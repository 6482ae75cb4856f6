"""Match records, format 1: writing, reading and replaying them."""
