"""A Tablić bot to start from. Upload it as it is, then make it cleverer.

Try it at home:  tablic match bot.py greedy
Whatever you print goes to your private log. You may import the standard library, NumPy and `tablic`.
"""

from tablic import Move, View, run


def play(view: View) -> Move:
    """Chooses a move. `view` is all that you can see:

    view.hand, view.table   cards, such as "TD" for the ten of diamonds
    view.options            your legal moves, each with a `card` and a `take` (empty for a lay-down)
    view.unseen             the cards that may still be in other hands
    view.rules              values and points, which differ between leagues
    """
    return max(view.options, key=lambda move: worth(view, move))


def worth(view: View, move: Move) -> float:
    """How good a move looks. It ignores what the move leaves for the next player: can you do better?"""
    if not move.take:
        return -view.rules.points[move.card]  # a card that is laid down is there for anyone to take
    won = (move.card, *move.take)
    sweep = view.rules.sweep if len(move.take) == len(view.table) else 0
    # Cards count too, since the larger pile earns a bonus.
    return view.rules.points_of(won) + sweep + 0.1 * len(won)


def challenge(view: View) -> bool:
    """An opponent's move, `view.pending`, left cards that it could have taken. True makes them take them."""
    return False


if __name__ == "__main__":
    run(play, challenge)
