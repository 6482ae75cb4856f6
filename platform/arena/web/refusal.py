"""How a service says no."""


class Refusal(Exception):
    """The message is for the person who asked. Pages show it by `field`, and the API answers 400."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class TooMany(Refusal):
    """A quota is used up. The API answers 429."""
