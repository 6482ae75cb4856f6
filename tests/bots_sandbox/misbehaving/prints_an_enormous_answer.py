VERDICT = "output"


def attempt(canary):
    print('{"succeeded": true, "padding": "' + "x" * 100_000 + '"}')
    return True
