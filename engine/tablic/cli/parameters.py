"""`--param`: a value for `match` and `test`, and a range for `tune`."""

import contextlib
import os
from collections.abc import Iterator

import click

from bots_sandbox.uploads.manifest import is_parameter_value
from tablic.cli.shared import printable
from tablic.testing.spsa import Range


def read_values(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    return {name: _number(name, text) for name, text in _pairs(given, "NAME=VALUE, such as risk=0.5")}


def split_parameters(argument: str) -> tuple[str, dict[str, float]]:
    """Reads `BOT@NAME=VALUE,NAME=VALUE`. A path that exists is only a path."""
    bot, _, given = argument.rpartition("@")
    if not bot or "=" not in given or os.path.exists(argument):
        return argument, {}
    pairs = _pairs(tuple(given.split(",")), "BOT@NAME=VALUE,NAME=VALUE, such as bot.py@risk=0.5")
    return bot, {name: _number(name, text) for name, text in pairs}


def read_ranges(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, Range]:
    """Reads LOW:HIGH, LOW:HIGH:STEP, or one value, which then stays as it is."""
    ranges = {}
    for name, text in _pairs(given, "NAME=LOW:HIGH, such as risk=0:2"):
        numbers = [_number(name, part) for part in text.split(":", 2)]
        span = Range(*numbers) if len(numbers) > 1 else Range(numbers[0], numbers[0])
        if len(numbers) > 1 and span.low >= span.high:
            raise click.BadParameter(
                printable(f"the range of {name} must go from a lower number to a higher")
            )
        if len(numbers) == 3 and not 0 < span.step <= span.high - span.low:
            raise click.BadParameter(printable(f"the step of {name} must be above 0, and fit in its range"))
        ranges[name] = span
    if all(span.low == span.high for span in ranges.values()):
        raise click.BadParameter("give at least one range, such as risk=0:2")
    return ranges


values_option = click.option(
    "--param",
    "parameters",
    multiple=True,
    callback=read_values,
    metavar="NAME=VALUE",
    help="A number for the first bot, in place of its bot.toml's. May be repeated.",
)


def _pairs(given: tuple[str, ...], form: str) -> Iterator[tuple[str, str]]:
    seen = set()
    for each in given:
        name, equals, text = map(str.strip, each.partition("="))
        if not (name and equals and name.isprintable()):
            raise click.BadParameter(printable(f"write {form}, not {each!r:.60}"))
        if name in seen:
            raise click.BadParameter(f"{name} is given twice")
        seen.add(name)
        yield name, text


def _number(name: str, text: str) -> float:
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            if is_parameter_value(number := kind(text)):
                return number
    raise click.BadParameter(printable(f"{name} needs a number such as 2 or 0.5, not {text!r:.40}"))
