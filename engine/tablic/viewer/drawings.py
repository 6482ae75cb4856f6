"""Moves and positions as HTML for a notebook. Styles are inline, since a notebook has none of ours."""

from collections.abc import Iterable, Mapping
from html import escape

from tablic.deck import Card
from tablic.game import Game
from tablic.moves import Move
from tablic.round import Round
from tablic.view import View
from tablic.viewer.cards import card_svg

_CARD_WIDTH = 48
_FELT = (
    "display:inline-grid;gap:8px;box-sizing:border-box;max-width:100%;padding:10px 14px;border-radius:10px;"
    "background:#14543b;color:#f4f1e8;font:14px/1.3 system-ui,sans-serif"
)
_ROW = "display:flex;flex-wrap:wrap;align-items:center;gap:4px"


def draw_move(move: Move) -> str:
    what = "takes" if move.take else "is laid down"
    words = f'<span style="margin:0 6px">{what}</span>'
    return _felt(f'<div style="{_ROW}">{_cards([move.card])}{words}{_cards(move.take)}</div>')


def draw_view(view: View) -> str:
    """Draws the table and the hand. Under each card is the best value that the bot has given it."""
    best: dict[Card, float] = {}
    for move, value in view.explained_moves:
        best[move.card] = max(value, best.get(move.card, value))
    return _felt(
        _line(f"Round {view.round_number + 1} · stock {view.stock} · scores {_scores(view.scores)}"),
        _row("Table", view.table),
        _row(f"Hand of seat {view.seat}", view.hand, best),
        _challenge(view.pending, view.replay),
    )


def draw_round(state: Round, title: str = "") -> str:
    status = "over" if state.over else f"seat {state.seat} decides"
    return _felt(
        _line(title),
        _line(f"Stock {len(state.stock)} · points {_scores(state.points())} · {status}"),
        _row("Table", state.table),
        *(_row(f"Hand of seat {seat}", hand) for seat, hand in enumerate(state.hands)),
        _challenge(state.pending, state.replay),
    )


def draw_game(game: Game) -> str:
    return draw_round(
        game.round, f"Round {len(game.rounds)} · scores {_scores(game.scores)} · to {game.target}"
    )


def _felt(*parts: str) -> str:
    return f'<div style="{_FELT}">{"".join(parts)}</div>'


def _line(text: str) -> str:
    return f"<div>{escape(text)}</div>" if text else ""


def _scores(scores: Iterable[int]) -> str:
    return " : ".join(map(str, scores))


def _challenge(pending: Move | None, replay: Card | None) -> str:
    if pending:
        return _line(f"A short move may be challenged: {pending}.")
    return _line(f"{replay} must be played again." if replay else "")


def _row(title: str, cards: Iterable[Card], values: Mapping[Card, float] | None = None) -> str:
    drawn = _cards(cards, values) or "empty"
    return f'<div>{_line(title)}<div style="{_ROW};align-items:start;margin-top:3px">{drawn}</div></div>'


def _cards(cards: Iterable[Card], values: Mapping[Card, float] | None = None) -> str:
    labels = {card: f"{value:.3g}" for card, value in (values or {}).items()}
    return "".join(
        f'<span style="display:grid;justify-items:center">{card_svg(card, width=_CARD_WIDTH)}'
        f"{labels.get(card, '')}</span>"
        for card in cards
    )
