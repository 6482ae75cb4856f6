"""The terminal's side of a site: logins, requests and uploads."""
