"""Play: games between a person and bots, in the browser."""
