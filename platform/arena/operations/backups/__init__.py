"""Backups, in a format that is the same for SQLite and PostgreSQL.

A backup is one .tar.gz with `manifest.json`, `tables/NAME.jsonl` (a row a line), `files/`, `secret-key`, and
last `end`. Tables are described by the applied migrations, so the database of any earlier version can be
backed up.
"""
