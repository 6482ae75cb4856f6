"""The pages that span apps: the frame and its menu, home, and a bot's page."""
