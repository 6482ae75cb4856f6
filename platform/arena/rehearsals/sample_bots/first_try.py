"""Lays a card down every time."""

from tablic import run

if __name__ == "__main__":
    run(lambda view: view.options[-1])
