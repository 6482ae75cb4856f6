"""Who sits where, and on which side."""

from itertools import combinations, permutations

from tablic.errors import BadRules
from tablic.messages import message


class Seating:
    def __init__(self, players: int = 2, teams: bool = False) -> None:
        if type(players) is not int or players not in (2, 3, 4):
            raise BadRules(message("wrong_players", given=f"{players!r:.40}"))
        if teams and players != 4:
            raise BadRules(message("pairs_need_four"))
        self.players = players
        self.teams = bool(teams)
        self.sides = 2 if teams else players

    def side(self, seat: int) -> int:
        return seat % self.sides

    def opponents(self, seat: int) -> list[int]:
        """Lists a seat's opponents, in turn order after it."""
        following = ((seat + step) % self.players for step in range(1, self.players))
        return [other for other in following if self.side(other) != self.side(seat)]

    def legs(self) -> list[tuple[int, ...]]:
        """Returns the bot in each seat, for each leg of a deal.

        Every bot holds each side's cards, and plays after each other bot, equally often. Rotating the seats
        would not do: a bot that always follows a weak one wins far more than its share.
        """
        orders = list(permutations(range(self.sides)))
        if self.sides == 4:
            orders = [
                order for order in orders if sum(1 for a, b in combinations(order, 2) if a > b) % 2 == 0
            ]
        return [tuple(order[self.side(seat)] for seat in range(self.players)) for order in orders]

    @property
    def default_deals(self) -> int:
        return {2: 4, 3: 2, 4: 1}[self.sides]

    @property
    def default_games(self) -> int:
        return self.default_deals * len(self.legs())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Seating) and (self.players, self.teams) == (other.players, other.teams)

    def __hash__(self) -> int:
        return hash((self.players, self.teams))

    def __repr__(self) -> str:
        return f"Seating({self.players}, teams={self.teams})"


TWO_PLAYERS = Seating()
