"""What each scene shows. It reads results only as far as the stage has shown them."""

import math
from collections.abc import Sequence
from typing import Any

from arena.stage.models import Stage
from arena.tournaments.models import Fixture
from arena.tournaments.selectors.diagrams import Box, BracketColumn, bracket_trees
from arena.tournaments.selectors.pairings import pairings_of, stage_name
from arena.tournaments.selectors.results import Results
from arena.tournaments.services.revealing import is_everything, still_to_show

_MAX_BOXES, _MAX_COLUMNS, _MAX_LINES = 8, 4, 16
"""Limits on what is shown, so that it can be read from the back of a room."""


def results_shown(stage: Stage) -> Results:
    tournament = stage.tournament
    is_all = tournament.hidden or is_everything(tournament, stage.shown)
    return Results(tournament, horizon=None if is_all else stage.shown)


def scene_context(stage: Stage, results: Results) -> dict[str, Any]:
    tournament, fixture = stage.tournament, stage.fixture
    context: dict[str, Any] = {"tournament": tournament, "results": results, "scene": stage.scene}
    if stage.scene == Stage.Scene.BOARD:
        return context | _board(stage, results)
    if stage.scene == Stage.Scene.PODIUM or fixture is None:
        return context
    [pairing] = pairings_of(results, tournament.fixtures.filter(pk=fixture.pk))
    return context | {"pairing": pairing, "part": stage_name(results, pairing.part, pairing.round)}


def _board(stage: Stage, results: Results) -> dict[str, Any]:
    focus = stage.fixture or still_to_show(stage.tournament, results.horizon).first()
    if results.knockout_order:
        return {"trees": _visible_part(bracket_trees(results), focus), "focus": stage.fixture}
    ranked = results.ranking.standings
    moved = stage.fixture.entrants if stage.fixture else []
    # Those who have just played are always on the board, if need be in place of its last lines.
    kept = sorted(ranked, key=lambda each: each.entrant not in moved)[:_MAX_LINES]
    return {
        "rows": results.shown_rows([each for each in ranked if each in kept]),
        "lines": math.ceil(len(kept) / 2),
        "more": len(ranked[_MAX_LINES:]),
        "moved": moved,
    }


def _visible_part(trees: list[list[BracketColumn]], focus: Fixture | None) -> list[list[BracketColumn]]:
    """Cuts a large bracket down to the branch that holds a fixture, or else to its last rounds."""

    def is_focus(box: Box) -> bool:
        return bool(
            focus
            and box.pairing
            and (box.pairing.part, box.pairing.round, box.pairing.number) == focus.plain.key
        )

    if sum(len(tree[0].boxes) for tree in trees) <= _MAX_BOXES and max(map(len, trees)) <= _MAX_COLUMNS:
        return trees
    for tree in trees:
        for at, column in enumerate(tree):
            for line, box in enumerate(column.boxes):
                if is_focus(box):
                    return [_branch(tree, at, line)]
    return [_branch(trees[0], len(trees[0]) - 1, 0)]


def _branch(tree: Sequence[BracketColumn], at: int, line: int) -> list[BracketColumn]:
    """Cuts out the part of a tree around one box, starting as many rounds before it as fit."""
    start = min(at, max(len(tree) - _MAX_COLUMNS, 0))
    while start < at and len(tree[start].boxes) > _MAX_BOXES:
        start += 1
    blocks = max(len(tree[start].boxes) // _MAX_BOXES, 1)
    block = line * blocks // len(tree[at].boxes)
    return [
        column._replace(boxes=column.boxes[block * size : (block + 1) * size])
        for column in tree[start : start + _MAX_COLUMNS]
        if (size := len(column.boxes) // blocks)
    ]
