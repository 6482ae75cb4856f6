"""The code that the site gives to everyone. Having it in common says nothing about two bots."""

import functools
import re

from django.conf import settings

from arena.bots.fingerprints import every_hash, runs
from bots_sandbox.uploads import read_path
from tablic.starters import RULES_FILES, STARTERS

_PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


@functools.cache
def given_hashes() -> frozenset[int]:
    """Hashes the runs of the starters, the rules files, and the code in the authors' manual."""
    hashes = set().union(*(every_hash(read_path(path)) for path in STARTERS.values()))
    for language, path in RULES_FILES.items():
        hashes |= {run.hash for run in runs(language, path.read_text("utf-8"))}
    for page in (settings.MANUAL_FOLDER / "authors").glob("*.md"):
        for block in _PYTHON_BLOCK.findall(page.read_text("utf-8")):
            hashes |= {run.hash for run in runs("python", block)}
    return frozenset(hashes)
