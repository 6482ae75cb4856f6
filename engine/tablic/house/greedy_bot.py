"""Takes most points now, then most cards, or lays down its cheapest card. It never challenges.

The rating scale is anchored to this bot at 1500, so its choices must never change.
"""

from tablic import Move, View, best_move, run


def play(view: View) -> Move:
    return best_move(view.rules, view.hand, view.table)


if __name__ == "__main__":
    run(play)
