"""Short ways to write a program and talk to it."""

import contextlib
import json
import os
import shutil
import sys
import textwrap
import time
from collections import Counter

import psutil
import pytest

from bots_sandbox import LANGUAGES, Allowance, Program

AMPLE = Allowance(20, 20)
TOOLS = {"javascript": "node", "java": "javac", "c": "gcc", "cpp": "g++"}
TOOLS |= {"rust": "cargo", "go": "go", "typescript": "tsc", "csharp": "dotnet"}
EVALUATE = """
    import json, os, sys, time
    for line in sys.stdin:
        print(json.dumps({"value": eval(json.loads(line))}))
"""

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


def needs(language):
    if language in TOOLS and not shutil.which(TOOLS[language]):
        pytest.skip(f"{TOOLS[language]} is not installed")


def program(source, language="python", **other_files):
    needs(language)
    entry = LANGUAGES[language].usual_entry
    return Program({entry: textwrap.dedent(source).encode(), **other_files}, language, entry)


def ask(process, request=None, allowance=AMPLE):
    return process.ask(json.dumps(request).encode() + b"\n", json.loads, allowance)


def value(process, expression):
    return ask(process, expression)["value"]


def descriptors_and_children():
    """Counts what this process holds, by kind. It may fall, as something of an earlier test goes."""
    held = Counter(child=len(psutil.Process().children()))
    for number in os.listdir("/proc/self/fd"):
        with contextlib.suppress(FileNotFoundError):
            held[os.readlink(f"/proc/self/fd/{number}").partition(":[")[0]] += 1
    return held


def soon(condition):
    deadline = time.monotonic() + 10
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()
