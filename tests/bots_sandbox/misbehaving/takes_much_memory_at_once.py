VERDICT = "memory"


def attempt(canary):
    return len(b"x" * (300 << 20))
