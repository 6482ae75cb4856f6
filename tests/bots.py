"""Small bots for tests."""

import json
import textwrap

from bots_sandbox import Program
from tablic.shuffle import bot_seed

CHECK_SEEDS = [bot_seed("check", 0, 0), bot_seed("check", 0, 1), bot_seed("trial", 0, 0)]
"""What a bot is sent in its check, so that it can pass that and fault later."""

FIRST_OPTION = """\
import json, sys
for line in sys.stdin:
    print(json.dumps(json.loads(line)["options"][0]), flush=True)
"""


def scripted(code, on="play", before=""):
    """Runs `code` at each request of a type, then gives `answer`, which starts as the first option."""
    body = textwrap.indent(textwrap.dedent(code), " " * 8)
    return f"""\
import json, sys, time
{before}
for line in sys.stdin:
    request = json.loads(line)
    answer = request["options"][0]
    if {on!r} in (request["type"], "all"):
{body}
    if answer is not None:
        print(json.dumps(answer), flush=True)
"""


def burn(seconds):
    return f"until = time.process_time() + {seconds}\nwhile time.process_time() < until: pass"


def program(source):
    return Program({"bot.py": source.encode()}, "python", "bot.py")


def notebook(*cells, **fields):
    """Each cell is its code, or its fields."""
    whole = [
        {"cell_type": "code", "source": cell.splitlines(True)} if isinstance(cell, str) else cell
        for cell in cells
    ]
    return json.dumps({"cells": whole, "nbformat": 4, **fields})
