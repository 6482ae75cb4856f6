"""Runs the site: its processes, the workers' loop, and the pages that span every app."""
