"""A played match: its result, its decisions as rows, and its replay."""

import json
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

from tablic.deck import as_text, in_order
from tablic.lab.positions import moments
from tablic.moves import Move
from tablic.records.file import RecordFile
from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tablic.referee import Match, Report, explain_fault
from tablic.testing.tally import Tally
from tablic.viewer.page import standalone_page

_VIEWER_HEIGHT = 900


class MatchResult:
    def __init__(self, plan: Match, reports: Sequence[Report]) -> None:
        self._tally = Tally(plan.terms.seating)
        for report in reports:
            self._tally.add(report.game)
        self._values = [report.game_values(index) for index, report in enumerate(reports)]
        self.record: dict[str, Any] = json.loads(json.dumps(plan.record([each.game for each in reports])))
        self.bots: list[str] = self.record["bots"]
        self.wins: list[int] = list(self._tally.wins)
        """The games that each bot won."""
        self.logs = [report.logs for report in reports]
        """What programs printed, by game and seat. Functions print as they go."""
        self.faults: dict[str, str] = {}
        """Each program's first fault, explained, by the bot's name."""
        for report in reports:
            if report.fault:
                self.faults.setdefault(
                    self.bots[report.game["seats"][report.fault.seat]], explain_fault(report)
                )

    @cached_property
    def decisions(self) -> list[dict[str, Any]]:
        """A row for each move and each answer to a short move, as `pandas.DataFrame` takes them."""
        return [row for index in range(len(self.record["games"])) for row in self._rows(index)]

    def replay(self, game: int = 0) -> "ShownReplay":
        """The replay viewer, for the legs of this game's deal. It needs no network."""
        games = self.record["games"]
        first = range(len(games))[game]
        others = [
            index
            for index, each in enumerate(games)
            if each["deal"] == games[first]["deal"] and index != first
        ]
        values = [each for index in (first, *others) for each in self._values[index]]
        return ShownReplay(standalone_page(self._replay, [first, *others], "the record", values))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the record, for `tablic show`, `review` and `debug`."""
        with RecordFile(Path(path), {key: self.record[key] for key in self.record if key != "games"}) as file:
            for game, values in zip(self.record["games"], self._values, strict=True):
                file.add(game, values)

    def __repr__(self) -> str:
        wins = ", ".join(f"{name} {count}" for name, count in zip(self.bots, self.wins, strict=True))
        faults = f"; see .faults for those of {', '.join(self.faults)}" if self.faults else ""
        return f"<Match of {self._title()}. Wins: {wins}{faults}>"

    def _repr_html_(self) -> str:
        tally = self._tally
        rows = "".join(
            f"<tr><th>{escape(name)}</th><td>{self.wins[bot]}</td>"
            f"<td>{tally.points[bot] / max(tally.rounds, 1):.2f}</td>"
            f"<td>{tally.faults[bot].total()}</td></tr>"
            for bot, name in enumerate(self.bots)
        )
        head = "<tr><th>bot</th><th>wins</th><th>points a round</th><th>faults</th></tr>"
        faults = "".join(
            f"<pre>First fault of {escape(name)}:\n{escape(text)}</pre>" for name, text in self.faults.items()
        )
        return (
            f"<p>{escape(self._title())}</p><table><thead>{head}</thead><tbody>{rows}</tbody></table>"
            f"{faults}{self.replay()._repr_html_()}"
        )

    @cached_property
    def _replay(self) -> Replay:
        return Replay(checked_record(self.record))

    def _title(self) -> str:
        record = self.record
        terms = f"{record['rules']['name']} rules, to {record['target']}"
        return f"{len(record['games'])} games, {terms}, seed {record['seed']}"

    def _rows(self, index: int) -> Iterator[dict[str, Any]]:
        recorded = self.record["games"][index]
        valued = {(each["seat"], each["request"]): each["values"] for each in self._values[index]}
        for game, request, decision in moments(self._replay, index):
            if decision is None:
                return
            state = game.round
            seat, move = state.seat, decision if isinstance(decision, Move) else state.pending
            assert move is not None
            values = {
                (each["card"], tuple(each["take"])): each["value"] for each in valued.get((seat, request), ())
            }
            times = recorded["usage"][seat]["decision_ms"]
            yield {
                "game": index,
                "round": len(game.rounds) - 1,
                "move": len(state.turns),
                "seat": seat,
                "bot": self.bots[recorded["seats"][seat]],
                "kind": "challenge" if state.pending else "replay" if state.replay else "play",
                "hand": as_text(state.hands[seat]),
                "table": as_text(state.table),
                "card": str(move.card),
                "take": as_text(move.take),
                "challenged": decision is True,
                "points": game.rules.points_of((move.card, *move.take))
                if move.take and not state.pending
                else 0,
                "value": values.get((move.card, in_order(move.take))),
                "ms": times[request - 1],
                "won": recorded["winner"] == state.seating.side(seat),
            }


class ShownReplay:
    """The viewer's page, which a notebook shows in a frame of its own."""

    def __init__(self, html: str) -> None:
        self.html = html

    def __repr__(self) -> str:
        return "<A replay. A notebook shows it; elsewhere, write its .html to a file>"

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="Replay" sandbox="allow-scripts allow-downloads" srcdoc="{escape(self.html)}" '
            f'style="width:100%;height:{_VIEWER_HEIGHT}px;border:0"></iframe>'
        )
