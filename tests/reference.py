"""Expected values from independent sources. They are kept outside the repository, so they may be absent."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MISSING_CASES = "the reference cases are not on this machine"


def reference_path(name):
    path = ROOT.parent / "shared" / "cases" / name
    if not path.exists():
        pytest.skip(MISSING_CASES)
    return path


def reference_cases(name):
    path = reference_path(name)
    text = path.read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()] if name.endswith("l") else json.loads(text)
