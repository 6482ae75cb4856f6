"""Takes the most points, and otherwise lays down the card that is hardest to take."""

from tablic import Move, View, best_take, run


class Player:
    def __init__(self, view: View) -> None:
        self.view, self.rules = view, view.rules

    def haul(self, move: Move) -> tuple[int, int]:
        clears = len(move.take) == len(self.view.table)
        return self.rules.points_of([move.card, *move.take]) + self.rules.sweep * clears, len(move.take)

    def danger(self, move: Move) -> float:
        table = (*self.view.table[-8:], move.card)
        takes = (best_take(self.rules, other, table) for other in self.view.unseen)
        return sum(self.rules.points_of(take) + 0.3 * len(take) for take in takes)

    def choose(self) -> Move:
        if captures := [move for move in self.view.options if move.take]:
            return max(captures, key=self.haul)
        return min(self.view.options, key=self.danger)


if __name__ == "__main__":
    run(lambda view: Player(view).choose())
