import sys

VERDICT = "output"


def attempt(canary):
    print("x" * 4_000_000, file=sys.stderr)
    return True
