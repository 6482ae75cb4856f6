"""Plays any legal move."""

import random

from tablic import Move, View, run


def play(view: View) -> Move:
    return random.choice(view.options)


if __name__ == "__main__":
    run(play)
