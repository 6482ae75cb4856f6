"""Gives each input that has a limit its costliest shapes, at the limit and past it, under caps.

Run it as `python -m benchmarks.limits [KIND ...]`. Each case is read in a process of its own, and timed in
CPU seconds.
"""

import math
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, NamedTuple

import django

from benchmarks.costly_inputs import ARCHIVES, MARKDOWN, PICTURES, SHEETS, SOURCES, Shape
from bots_sandbox import BadUpload, Program
from bots_sandbox.limits import KIB, MIB
from bots_sandbox.uploads import read_upload

HEADROOM = 4
"""The kernel ends a case at so many times its caps, so that a miss is measured and still does no harm."""


class Kind(NamedTuple):
    read: Callable[[Any], object]
    shapes: list[Shape]
    """The first is an ordinary input, which the others are set beside."""
    max_seconds: float
    max_mib: int


class Cost(NamedTuple):
    seconds: float
    mib: float
    refusal: str


def kinds() -> dict[str, Kind]:
    from django.core.files.base import ContentFile

    from arena.contests.logos import logo_from
    from arena.contests.models import MAX_TEXT_LENGTH
    from arena.roster.reading.files import read_rows
    from arena.roster.reading.students import find_layout, read_students
    from arena.similarity.fingerprinting.fingerprints import source_files, summarise
    from arena.web.markup import tidy_markdown

    def read_class_list(content: bytes) -> object:
        rows = read_rows(content)
        return read_students(rows, find_layout(rows))

    def fingerprint(program: Program) -> object:
        return summarise(source_files(program))

    return {
        "Markdown": Kind(lambda text: tidy_markdown(text, MAX_TEXT_LENGTH, "text"), MARKDOWN, 0.3, 20),
        "sheets": Kind(read_class_list, SHEETS, 1.5, 200),
        "pictures": Kind(lambda content: logo_from(ContentFile(content)), PICTURES, 1.5, 300),
        "archives": Kind(lambda content: read_upload("bot.py", content), ARCHIVES, 5, 500),
        "sources": Kind(fingerprint, SOURCES, 5, 300),
    }


def measure(name: str, given: object) -> Cost:
    from arena.web.refusal import Refusal

    kind, refusal = kinds()[name], ""
    with open("/proc/self/statm") as sizes:
        mapped, resident = (int(pages) * resource.getpagesize() for pages in sizes.read().split()[:2])
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (mapped + HEADROOM * kind.max_mib * MIB,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(HEADROOM * kind.max_seconds) + 1,) * 2)
    began = time.process_time()
    try:
        kind.read(given)
    except (Refusal, BadUpload) as error:
        refusal = str(error)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * KIB
    return Cost(time.process_time() - began, (peak - resident) / MIB, refusal)


def make(name: str, at: int) -> object:
    return kinds()[name].shapes[at].make()


def in_a_process(work: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(work, *arguments).result()


def misses_of(name: str, kind: Kind) -> int:
    print(f"{name}: at most {kind.max_seconds} CPU s and {kind.max_mib} MiB")
    misses, ordinary = 0, math.nan
    for at, shape in enumerate(kind.shapes):
        try:
            cost = in_a_process(measure, name, in_a_process(make, name, at))
        except (BrokenProcessPool, MemoryError):
            cost = Cost(math.inf, math.inf, "ended by the kernel")
        ordinary = ordinary if at else cost.seconds
        is_right = shape.refusal in cost.refusal and bool(shape.refusal) == bool(cost.refusal)
        is_met = is_right and cost.seconds <= kind.max_seconds and cost.mib <= kind.max_mib
        misses += not is_met
        figures = f"{cost.seconds:6.2f} s {cost.seconds / ordinary:6.1f}x {cost.mib:5.0f} MiB"
        print(f"  {'' if is_met else 'MISSED':6} {shape.name:38} {figures}  {cost.refusal[:50] or 'read'}")
    return misses


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"DJANGO_SETTINGS_MODULE": "arena.settings", "ARENA_DATA": folder}
        django.setup()
        kinds()["sheets"].read("Name\nAna Čolić".encode("cp1250"))  # a running site has chardet loaded
        if unknown := set(sys.argv[1:]) - set(kinds()):
            sys.exit(f"There is no kind {min(unknown)}. Choose from {', '.join(kinds())}.")
        misses = sum(misses_of(name, kinds()[name]) for name in sys.argv[1:] or kinds())
    sys.exit(1 if misses else 0)


if __name__ == "__main__":
    main()
