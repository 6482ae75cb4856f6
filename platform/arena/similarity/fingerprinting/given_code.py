"""The code that the site gives to everyone. Having it in common says nothing about two bots."""

import functools
import re

from django.conf import settings

from arena.similarity.fingerprinting.fingerprints import Hashes, runs, union
from tablic.starters import RULES_FILES, STARTERS

_PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


@functools.cache
def given_hashes() -> Hashes:
    """Hashes the runs of the starters, the rules files, and the code in the authors' manual."""
    files = (*STARTERS.items(), *RULES_FILES.items())
    sources = [(language, path.read_text("utf-8")) for language, path in files]
    for page in sorted((settings.MANUAL_FOLDER / "authors").glob("*.md")):
        sources += [("python", block) for block in _PYTHON_BLOCK.findall(page.read_text("utf-8"))]
    return union(runs(*source).hashes for source in sources)
