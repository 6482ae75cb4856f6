"""Lists the routes, API fields, commands, flags and environment variables that the code has."""

import importlib
import inspect
import re
from pathlib import Path

import click
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver
from drf_spectacular.generators import SchemaGenerator

from tablic.cli import main as tablic_command


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield re.sub(r"\(\?P<\w+>[^)]*\)|<[^>]*>", "*", route).removesuffix("$")


def api():
    schema = SchemaGenerator().get_schema(public=True)

    def fields(part):
        if isinstance(part, list):
            for each in part:
                yield from fields(each)
        elif isinstance(part, dict):
            if "$ref" in part:
                yield from fields(schema["components"]["schemas"][part["$ref"].rpartition("/")[2]])
            for name, inner in part.get("properties", {}).items():
                yield name
                yield from (f"{name}.{each}" for each in fields(inner))
            yield from fields([inner for name, inner in part.items() if name != "properties"])

    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            yield (
                f"{method.upper()} {re.sub(r'{[^}]*}', '*', path)}",
                {f"?{each['name']}" for each in operation.get("parameters", []) if each["in"] == "query"}
                | {f">{name}" for name in fields(operation.get("requestBody"))}
                | {f"<{name}" for name in fields(operation["responses"])},
            )


def commands():
    for name, app in get_commands().items():
        if app.startswith("arena."):
            parser = load_command_class(app, name).create_parser("arena", name)
            yield f"arena {name}", {flag for each in parser._actions for flag in each.option_strings}
    context = click.Context(tablic_command)
    for name in tablic_command.list_commands(context):
        options = [
            each for each in tablic_command.get_command(context, name).params if each.opts[0][0] == "-"
        ]
        yield f"tablic {name}", {flag for each in options for flag in each.opts + each.secondary_opts}


def variables():
    """Returns the environment variables that the source names."""
    packages = [importlib.import_module(name) for name in ("arena", "tablic", "bots_sandbox")]
    sources = [path for package in packages for path in Path(package.__file__).parent.rglob("*.py")]
    pattern = r'"((?:ARENA|TABLIC|BOTS_SANDBOX)_[A-Z0-9_]+|DATABASE_URL|REDIS_URL)"'
    return {name for path in sources for name in re.findall(pattern, path.read_text())}


def arguments(thing):
    """Returns the names of its arguments: `*` before one that is keyword-only, `=` after an optional one."""
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return []
    stars = {"KEYWORD_ONLY": "*", "VAR_POSITIONAL": "...", "VAR_KEYWORD": "**"}
    return [
        stars.get(each.kind.name, "") + each.name + ("" if each.default is each.empty else "=")
        for each in parameters
    ]
