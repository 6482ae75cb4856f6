"""The file store, on a disk or in a bucket, and what it and the database have in common: outages."""
