"""A contest's page, terms, approval and announcements. A league is one kind, and higher apps add more."""
