"""What the release's user docs and OpenAPI description show is still there. Any other name is private."""

import json
import pkgutil
from pathlib import Path

import pytest

from tests.release import public_names

RELEASE = json.loads((Path(__file__).with_name("fixtures") / "public.json").read_text("utf-8"))
# Each of these has a step in CHANGELOG.md.
REMOVED = {"GET /api/v1/leagues/*/likeness/"}
MOVED = {"tablic.rules_file": "tablic.rules.file", "tablic.sprt": "tablic.testing.sprt"}


def test_every_route_is_still_served():
    assert set(RELEASE["routes"]) - set(public_names.routes()) == set()


@pytest.mark.parametrize("part", ["api", "commands"])
def test_every_field_of_the_api_and_every_flag_is_still_there(part):
    today = dict(getattr(public_names, part)())
    kept = {name: set(names) for name, names in RELEASE[part].items() if name not in REMOVED}
    assert set(kept) - set(today) == set()
    assert {(name, each) for name, names in kept.items() for each in names - today[name]} == set()


def test_every_setting_is_still_read():
    assert set(RELEASE["variables"]) - public_names.variables() == set()


def takes_every_old_call(old, new):
    positional = [[each.rstrip("=") for each in names if each[0] not in "*."] for names in (old, new)]
    optional_now = {each.strip("*=") for each in new if each.endswith("=")}
    required = [
        {each.lstrip("*") for each in names if each[-1] != "=" and each[:2] not in ("**", "..")}
        for names in (old, new)
    ]
    return (
        positional[1][: len(positional[0])] == positional[0]
        and {each.strip("*=") for each in old} <= {each.strip("*=") for each in new}
        and {each.strip("*=") for each in old if each.endswith("=")} <= optional_now
        and required[1] <= required[0]
    )


@pytest.mark.parametrize(
    ("new", "holds"),
    [
        ("a b= *c=", True),
        ("a= b= c= d= *e=", True),
        ("a b *c=", False),
        ("b= a *c=", False),
        ("a b=", False),
        ("a b= *c= *d", False),
        ("a *b= *c=", False),
    ],
)
def test_a_changed_signature_is_told_from_an_extended_one(new, holds):
    assert takes_every_old_call(["a", "b=", "*c="], new.split()) == holds


def test_every_public_python_name_still_imports_and_takes_its_old_arguments():
    broken = []
    for name, old in RELEASE["python"].items():
        module = ".".join(name.split(".")[:2])
        try:
            new = public_names.arguments(
                pkgutil.resolve_name(name.replace(module, MOVED.get(module, module)))
            )
        except (ImportError, AttributeError):
            broken.append(f"{name} is gone")
        else:
            if not takes_every_old_call(old, new):
                broken.append(f"{name} took {old}, and takes {new}")
    assert broken == []
