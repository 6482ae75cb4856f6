"""Picks any of its options, and tosses a coin to challenge."""

import random

from tablic import Move, View, run


def play(view: View) -> Move:
    return random.choice(view.options)


def challenge(view: View) -> bool:
    return random.random() < 0.5


if __name__ == "__main__":
    run(play, challenge)
