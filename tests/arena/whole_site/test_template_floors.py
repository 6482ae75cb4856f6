"""An app's templates use only the apps below it, as its Python does."""

import re
import tomllib
from pathlib import Path

import arena

APPS = Path(arena.__file__).parent
CONTRACTS = tomllib.loads((APPS.parents[1] / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]
LAYERS = next(each["layers"] for each in CONTRACTS["contracts"] if each.get("containers") == ["arena"])
FLOORS = {app: floor for floor, layer in enumerate(reversed(LAYERS)) for app in re.findall(r"\w+", layer)}


def apps_used_by(template):
    """The apps whose tags a template loads, or whose templates it includes or extends."""
    libraries = {path.stem: path.parents[1].name for path in APPS.glob("*/templatetags/*.py")}
    loaded = " ".join(re.findall(r"{% load (.*?) %}", template)).split()
    folders = re.findall(r"""{% (?:include|extends) ["'](\w+)/""", template)
    return {libraries[name] for name in loaded if name in libraries} | (set(folders) & set(FLOORS))


def test_no_template_loads_or_includes_anything_of_a_higher_app():
    wrong = []
    for path in APPS.glob("*/templates/**/*.*"):
        name = path.relative_to(APPS)
        used = apps_used_by(path.read_text("utf-8"))
        wrong += [f"{name} uses {app}" for app in used if FLOORS[app] > FLOORS[name.parts[0]]]
    assert wrong == []


def test_tags_includes_and_parents_are_all_noticed():
    template = '{% extends "web/base.html" %}{% load i18n tournaments %}{% include "ladder/rating.html" %}'
    assert apps_used_by(template) == {"web", "tournaments", "ladder"}
