"""A rule set is data. `BASIC` and `CLASSIC` are the two that ship."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType

from tablic.capture import Capture
from tablic.deck import DECK, FACES, RANKS, SUITS, Card
from tablic.light_typing import Any
from tablic.rules.check import checked


class Rules:
    """A rule set. It is made from the whole JSON form, and raises BadRules if it can't be played."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        data = checked(data)
        self.name: str = data["name"]
        self.values: Mapping[str, tuple[int, ...]] = MappingProxyType(data["values"])
        """What each rank counts when capturing."""
        self.faces: str = data["faces"]
        self.points: Mapping[str, int] = MappingProxyType(
            {each: data["points"].get(each, 0) for each in DECK}
        )
        """What each of the 52 cards scores."""
        self.most_cards: int = data["most_cards"]
        self.sweep: int = data["sweep"]
        self.last_card_sweep: bool = data["last_card_sweep"]
        self.challenges: bool = data["challenges"]

    @cached_property
    def capture(self) -> Capture:
        return Capture(self.values, self.faces == "rank", self.points)

    def points_of(self, some: Iterable[Card]) -> int:
        return sum(map(self.points.__getitem__, some))

    def changed(self, **changes: object) -> "Rules":
        return Rules(self.to_json() | changes)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "values": {rank: list(values) for rank, values in self.values.items()},
            "faces": self.faces,
            "points": {str(each): points for each, points in self.points.items() if points},
            "most_cards": self.most_cards,
            "sweep": self.sweep,
            "last_card_sweep": self.last_card_sweep,
            "challenges": self.challenges,
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[object, tuple[object]]:
        return rules_from_json, (self.to_json(),)

    def __repr__(self) -> str:
        return f"<Rules {self.name}>"


_NUMBERS = {rank: [value] for value, rank in enumerate(RANKS[:10], 1)}
_ALWAYS_SCORING = {"A" + suit: 1 for suit in SUITS} | {"2C": 1, "TD": 2}

BASIC = Rules(
    {
        "name": "basic",
        "values": _NUMBERS | {face: [0] for face in FACES},
        "faces": "value",
        "points": _ALWAYS_SCORING | {face + "D": 1 for face in FACES},
        "most_cards": 3,
        "sweep": 1,
        "last_card_sweep": True,
        "challenges": True,
    }
)
CLASSIC = BASIC.changed(
    name="classic",
    values=_NUMBERS | {"A": [1, 11], "J": [12], "Q": [13], "K": [14]},
    points={rank + suit: 1 for rank in "T" + FACES for suit in SUITS} | _ALWAYS_SCORING,
    challenges=False,
)
RULE_SETS = {rules.name: rules for rules in (BASIC, CLASSIC)}


def rules_from_json(data: Mapping[str, Any]) -> Rules:
    """Does what `Rules(data)` does, but reuses a rule set that ships, with what it has already worked out."""
    rules = Rules(data)
    shipped = RULE_SETS.get(rules.name)
    return shipped if shipped == rules else rules
