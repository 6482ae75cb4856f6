"""The viewer as one file that needs no server and makes no request."""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from tablic.records.read import BadRecord
from tablic.records.replay import Replay
from tablic.records.requests import is_timed, requests_sent
from tablic.referee.values import GameValued
from tablic.viewer import STATIC
from tablic.viewer.cards import sprite
from tablic.viewer.script import frames_with_values, match_index
from tablic.viewer.words import viewer_words

MAX_MOVES = 100_000
_FOLDER = STATIC / "viewer"


def standalone_page(
    replay: Replay,
    indexes: Sequence[int],
    record_name: str,
    values: Sequence[GameValued] = (),
    mistakes: Mapping[int, Sequence[object]] | None = None,
) -> str:
    """Returns the page for these games. `mistakes` holds a review's, by game. Raises BadRecord."""
    record = replay.record
    moves = sum(len(played["moves"]) for index in indexes for played in record["games"][index]["rounds"])
    if not indexes:
        raise BadRecord("the record holds no game")
    if moves > MAX_MOVES:
        raise BadRecord(f"one page holds up to {MAX_MOVES:,} moves, not {moves:,}. Choose a deal with --game")
    match = match_index(replay)
    match["games"] = [match["games"][index] | _contents(replay, index, values) for index in indexes]
    for index, game in zip(indexes, match["games"], strict=True):
        if mistakes and index in mistakes:
            review = json.dumps({"status": "finished", "mistakes": mistakes[index]})
            game["review"] = _data_url("application/json", review.encode())
    match |= {"words": viewer_words(), "record": {"name": record_name}}
    if re.fullmatch(r"\w[\w.-]*\.json", record_name):  # any other name would need some shell's quoting
        match["debug"] = f"tablic debug {record_name} BOT"
    title = escape(" – ".join(record["bots"]))
    style = "".join((_FOLDER / f"{name}.css").read_text("utf-8") for name in ("page", "board", "viewer"))
    modules = {path.name: _module(path.read_text("utf-8")) for path in sorted(_FOLDER.glob("*.js"))}
    imports = json.dumps({"imports": modules})
    start = 'import "viewer.js";'
    policy = (
        f"default-src 'none'; img-src data:; connect-src data:; style-src {_hash(style)}; "
        f"script-src data: {_hash(imports)} {_hash(start)}; base-uri 'none'"
    )
    data = json.dumps(match).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title} · Tablić</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<main>
<h1>{title}</h1>
<p class="quiet">{escape(replay.rules.name)} rules, to {record["target"]}</p>
<div id="viewer"><noscript>The viewer needs JavaScript.</noscript></div>
</main>
{sprite()}
<script type="application/json" id="viewer-data">{data}</script>
<script type="importmap">{imports}</script>
<script type="module">{start}</script>
</body>
</html>
"""


def _contents(replay: Replay, index: int, values: Sequence[GameValued]) -> dict[str, Any]:
    seats = range(replay.seating.players) if is_timed(replay.record["games"][index]) else range(0)
    frames = frames_with_values(replay, index, values)
    requests = {seat: requests_sent(replay, index, seat) for seat in seats}
    return {"url": _packed({"frames": frames}), "requests": _packed(requests)}


def _packed(data: object) -> str:
    return _data_url(
        "application/gzip", gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    )


def _module(source: str) -> str:
    """Makes a script into a data URL.

    A data URL has no folder, so imports go by name, through the import map.
    """
    return _data_url("text/javascript;charset=utf-8", re.sub(r'from "\./', 'from "', source).encode())


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
