"""Takes as many cards as it can."""

from tablic import Move, View, run


def play(view: View) -> Move:
    return max(view.options, key=lambda move: len(move.take))


if __name__ == "__main__":
    run(play)
