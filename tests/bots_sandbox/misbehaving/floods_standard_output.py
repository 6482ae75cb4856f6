VERDICT = "output"


def attempt(canary):
    print("chatter\n" * 500_000)
    return True
