"""An organiser's own rule set, from TOML."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tablic.errors import BadRules
from tablic.files import BadFile, read_text
from tablic.messages import message
from tablic.rules import BASIC, RULE_SETS, Rules
from tablic.rules.check import checked_points, checked_values

_MAX_BYTES = 64 * 1024


def load_rules(name_or_path: str | Path) -> Rules:
    """Loads `basic`, `classic` or the path of a TOML file. Raises BadRules."""
    if isinstance(name_or_path, str) and name_or_path.lower() in RULE_SETS:
        return RULE_SETS[name_or_path.lower()]
    path = Path(name_or_path)
    try:
        return rules_from_toml(read_text(path, _MAX_BYTES))
    except BadFile as error:
        hint = "" if path.suffix else f". Name {', '.join(RULE_SETS)} or a TOML file"
        raise BadRules(f"{path} {error}{hint}") from None
    except BadRules as error:
        raise BadRules(message("about", subject=str(path), problem=error.text)) from None


def _with_plain_spaces(text: str) -> str:
    """Replaces the no-break spaces outside quotes, which text that was copied from a page has."""
    return re.sub(
        "\"[^\"\n]*\"|'[^'\n]*'|(\N{NO-BREAK SPACE})", lambda found: " " if found[1] else found[0], text
    )


def rules_from_toml(text: str) -> Rules:
    try:
        given = tomllib.loads(_with_plain_spaces(text))
    except ValueError as error:
        raise BadRules(message("not_toml", cause=str(error))) from None
    except RecursionError:
        raise BadRules(message("nested_too_deeply")) from None
    return rules_from_changes(given)


def rules_to_toml(rules: Rules) -> str:
    """Writes a rule set out whole. Its text, numbers and lists are spelt in TOML as they are in JSON."""
    data = rules.to_json()
    values = data.pop("values")
    # A card that is left out would get its points from the base.
    points = dict.fromkeys(BASIC.to_json()["points"], 0) | data.pop("points")
    return f"{_lines(data)}\n[values]\n{_lines(values)}\n[points]\n{_lines(points)}"


def _lines(table: Mapping[str, object]) -> str:
    return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in table.items())


def rules_from_changes(changes: Mapping[str, Any]) -> Rules:
    """Makes a rule set. `base` supplies whatever the changes leave out, down to single ranks and cards."""
    given = dict(changes)
    base_name = given.pop("base", "basic")
    if not isinstance(base_name, str) or base_name.strip().lower() not in RULE_SETS:
        raise BadRules(message("wrong_base", given=f"{base_name!r:.40}"))
    base = RULE_SETS[base_name.strip().lower()].to_json()
    values = base["values"] | checked_values(given.get("values", {}))
    points = base["points"] | checked_points(given.get("points", {}))
    return Rules(base | {"name": "custom"} | given | {"values": values, "points": points})
