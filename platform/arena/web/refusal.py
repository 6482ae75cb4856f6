"""How a service says no."""

from django.http import Http404


class Refusal(Exception):
    """The message is for the person who asked. Pages show it by `field`, and the API answers 400."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class TooMany(Refusal):
    """A quota is used up. The API answers 429."""


class Unavailable(Http404):
    """A 404 whose cause may be told. Its message stands on the page in place of the general advice."""
