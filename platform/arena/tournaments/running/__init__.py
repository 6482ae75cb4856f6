"""What the site does to a tournament by itself: start it, pair it, queue its matches and end it."""
