class SiteError(Exception):
    """One line that says what went wrong, and what to do."""


class NotFound(SiteError):
    """The site answered 404."""
