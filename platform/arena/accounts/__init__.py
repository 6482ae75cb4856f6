"""People, their API tokens, and the link that makes the first organiser."""
