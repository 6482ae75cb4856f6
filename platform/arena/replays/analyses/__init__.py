"""Where a version loses, over its latest games."""
