"""An app's templates and queries use only the apps below it, as its imports do."""

import re
import tomllib
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings
from django.db.models import ForeignObjectRel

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


def test_the_apps_are_installed_from_the_lowest_up():
    installed = [name.removeprefix("arena.") for name in settings.INSTALLED_APPS if name.startswith("arena.")]
    assert [FLOORS[app] for app in installed] == sorted(FLOORS.values())


def test_no_template_takes_the_name_of_another_apps():
    names = [path.relative_to(APPS).parts for path in APPS.glob("*/templates/*/**/*.*")]
    assert [parts for parts in names if parts[2] in FLOORS and parts[2] != parts[0]] == []


def floor_of(model):
    package, app, *_ = model.__module__.split(".")
    return FLOORS[app] if package == "arena" else -1


def relations_above(floor):
    """Names the reverse relations that higher apps add to this floor's models or to lower ones."""
    fields = [
        field for model in apps.get_models() if floor_of(model) <= floor for field in model._meta.get_fields()
    ]
    above = {
        each for each in fields if isinstance(each, ForeignObjectRel) and floor_of(each.related_model) > floor
    }
    names = {name for each in above for name in (each.name, each.get_accessor_name())}
    return names - {each.name for each in fields if each not in above}


def relations_used(source, names):
    """Finds those names that are used as a manager, in a lookup, or as a filter's first argument."""
    methods = "all|filter|exclude|count|exists|first|last|create|values_list|order_by|select_related|annotate"
    patterns = (
        rf"\.(\w+)\.(?:{methods})\b",
        r"([a-z][a-z_]*?)__(?=[a-z])",
        r"\b(?:filter|exclude|Q)\((\w+)=",
    )
    return names & {name for pattern in patterns for name in re.findall(pattern, source)}


def test_no_app_follows_a_reverse_relation_to_a_higher_one():
    wrong = []
    for app, floor in FLOORS.items():
        names = relations_above(floor)
        for path in (APPS / app).rglob("*.*"):
            if path.suffix in (".py", ".html") and "migrations" not in path.parts:
                used = relations_used(path.read_text("utf-8"), names)
                wrong += [f"{path.relative_to(APPS)} uses {name}" for name in sorted(used)]
    assert wrong == []


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("league.pages.filter(kind='league')", "pages"),
        ("{% for each in league.tournaments.all %}", "tournaments"),
        ("Bot.objects.filter(league__tournaments__size=2)", "tournaments"),
        ("Bot.objects.exclude(entries=None)", "entries"),
    ],
)
def test_a_reverse_relation_is_noticed_from_below_only(source, name):
    assert relations_used(source, relations_above(FLOORS["bots"])) == {name}
    assert relations_used(source, relations_above(FLOORS["tournaments"])) == set()
