"""Writing a bot in the browser, and reading and comparing versions there."""
