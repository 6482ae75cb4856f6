"""The errors with which a service refuses a request."""

from django.http import Http404


class Refusal(Exception):
    """A refusal, with a message for the user. Pages show it by `field`, and the API answers 400."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class TooMany(Refusal):
    """A quota is used up. The API answers 429."""


class Unavailable(Http404):
    """A 404 whose cause may be told. Its message stands on the page in place of the general advice."""
