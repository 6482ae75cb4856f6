"""A backup is one .tar.gz that no database's own tools are needed for.

It holds `manifest.json`, `tables/NAME.jsonl` with a row a line, `files/`, `secret-key`, and last `end`.
Tables are described by the migrations that were applied, so any earlier version's database can be copied.
"""
