"""Play: tables at which people play with bots and with each other, in the browser or through the API."""
