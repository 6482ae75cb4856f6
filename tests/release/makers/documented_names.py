"""Makes `fixtures/public.json`: the names that a release's user docs and OpenAPI description show."""

import storing  # noqa: F401  # isort: skip

import contextlib
import inspect
import json
import pkgutil
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import tablic

RELEASE, TESTS = Path(tablic.__file__).parents[2], Path(__file__).parents[1]
public_names = SimpleNamespace(**runpy.run_path(str(TESTS / "public_names.py")))


def code_by_page():
    """Yields all that each page sets as code."""
    for page in (RELEASE / "README.md", *RELEASE.glob("docs/*/*.md")):
        if page.parent.name != "contributors":
            yield "\n".join(re.findall(r"(?s)```.*?```|`[^`]+`|\n {4}[^\n]+", page.read_text("utf-8")))


def is_shown(name, code):
    return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", code)


def python_names(code):
    """Yields the modules that a page names, and those of their names and their classes' that it shows."""
    dotted = set(re.findall(r"\b(?:tablic|bots_sandbox)(?:\.\w+)+|(?<=from )(?:tablic|bots_sandbox)\b", code))
    for name in dotted:
        with contextlib.suppress(ImportError, AttributeError):  # such as the file tablic.h
            thing = pkgutil.resolve_name(name)
            yield from with_members(name, thing, code)
            if inspect.ismodule(thing):
                for member, value in vars(thing).items():
                    if member[0] != "_" and is_shown(member, code) and is_offered(member, value, thing):
                        yield from with_members(f"{name}.{member}", value, code)


def is_offered(name, value, module):
    if hasattr(module, "__all__"):
        return name in module.__all__
    return getattr(value, "__module__", "").startswith(module.__name__)


def with_members(name, thing, code):
    yield name, public_names.arguments(thing)
    if inspect.isclass(thing):
        for member in vars(thing):
            if member[0] != "_" and is_shown(member, code):
                yield f"{name}.{member}", public_names.arguments(getattr(thing, member))


def is_route_shown(route, code):
    return route and re.search(
        "(?<![\\w/])/" + re.escape(route).replace(r"\*", "[^/`]+") + r"(?![\w/])", code
    )


pages = list(code_by_page())
docs = "\n".join(pages)
names = {
    "routes": sorted({route for route in public_names.routes() if is_route_shown(route, docs)}),
    "api": {route: sorted(fields) for route, fields in sorted(public_names.api())},
    "commands": {
        command: sorted(flag for flag in flags if is_shown(flag, docs))
        for command, flags in sorted(public_names.commands())
        if is_shown(command.split()[1], docs)
    },
    "variables": sorted(name for name in public_names.variables() if is_shown(name, docs)),
    "python": dict(sorted(each for code in pages for each in python_names(code))),
}
(TESTS / "fixtures" / "public.json").write_text(json.dumps(names, ensure_ascii=False) + "\n")
