"""Short ways to write a program and talk to it."""

import json
import shutil
import sys
import textwrap

import pytest

from bots_sandbox import LANGUAGES, Allowance, Program

AMPLE = Allowance(20, 20)
TOOLS = {"javascript": "node", "java": "javac", "c": "gcc", "cpp": "g++"}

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
