"""Goes for points, and holds on to its own scoring cards."""

from tablic import Move, View, run


def play(view: View) -> Move:
    best, best_score = view.options[0], float("-inf")
    for move in view.options:
        score = float(view.rules.points[move.card])
        if move.take:
            for card in move.take:
                score += view.rules.points[card] + 0.25
        else:
            score = -score
        if score > best_score:
            best, best_score = move, score
    return best


if __name__ == "__main__":
    run(play)
