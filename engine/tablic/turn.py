"""A move that stands, as records and requests tell it."""

from collections.abc import Mapping

from tablic.deck import Card, card, cards
from tablic.light_typing import Any, NamedTuple


class Challenge(NamedTuple):
    by: int
    take: tuple[Card, ...]
    """The take that was withdrawn."""


class Turn(NamedTuple):
    seat: int
    card: Card
    take: tuple[Card, ...]
    challenged: Challenge | None = None

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"seat": self.seat, "card": self.card, "take": list(self.take)}
        if self.challenged:
            data["challenged"] = {"by": self.challenged.by, "take": list(self.challenged.take)}
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Turn":
        challenged = data.get("challenged")
        challenge = Challenge(challenged["by"], cards(challenged["take"])) if challenged else None
        return cls(data["seat"], card(data["card"]), cards(data["take"]), challenge)
