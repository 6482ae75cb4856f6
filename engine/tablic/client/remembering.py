"""Keeps, in a bot's folder, the league and the name that it was last submitted under."""

import contextlib
import json
from pathlib import Path
from typing import Any

from bots_sandbox.limits import MIB
from bots_sandbox.uploads.extras import SUBMITTED
from tablic.files import BadFile, read_text


def remembered(path: Path, site: str) -> dict[str, str]:
    """Returns the bot's `league` and `name`. A file that is new here gets its neighbours' league."""
    store, key = _place(path)
    known = _read(store).get(site, {})
    if key in known:
        return dict(known[key])
    return {"league": next(reversed(known.values()))["league"]} if known else {}


def remember(path: Path, site: str, league: str, name: str) -> None:
    store, key = _place(path)
    sites = _read(store)
    others = {other: bot for other, bot in sites.get(site, {}).items() if other != key}
    sites[site] = others | {key: {"league": league, "name": name}}
    with contextlib.suppress(OSError):  # the upload stands, even from a folder that can't be written
        store.write_text(json.dumps(sites, indent=2) + "\n", encoding="ascii")


def submitted_as(folder: Path, site: str, league: str, name: str) -> Path | None:
    """Finds the file or folder that was last submitted as this bot, in `folder` or one level below."""
    for store in [folder / SUBMITTED, *sorted(folder.glob(f"*/{SUBMITTED}"))]:
        for key, bot in reversed(_read(store).get(site, {}).items()):
            if bot == {"league": league, "name": name} and (store.parent / key).exists():
                return store.parent / key
    return None


def _place(path: Path) -> tuple[Path, str]:
    return (path / SUBMITTED, ".") if path.is_dir() else (path.with_name(SUBMITTED), path.name)


def _read(store: Path) -> dict[str, dict[str, Any]]:
    try:
        return {
            site: {key: {part: str(bot[part]) for part in ("league", "name")} for key, bot in bots.items()}
            for site, bots in json.loads(read_text(store, MIB)).items()
        }
    except (BadFile, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return {}
