"""Takes what it can, less what the cards that it has not seen could take next."""

from collections.abc import Sequence

from tablic import Card, Move, View, best_take, run


def gain(view: View, card: Card, take: Sequence[Card], table: Sequence[Card]) -> float:
    if not take:
        return 0
    sweep = view.rules.sweep if len(take) == len(table) else 0
    return view.rules.points_of((card, *take)) + sweep + 0.2 * (1 + len(take))


def exposure(view: View, remaining: Sequence[Card]) -> float:
    """Estimates the next player's best reply, as the mean of the better half of all replies."""
    replies = [gain(view, card, best_take(view.rules, card, remaining), remaining) for card in view.unseen]
    better = sorted(replies, reverse=True)[: len(replies) // 2 + 1]
    return sum(better) / len(better) if better else 0


def outlook(view: View, move: Move) -> float:
    remaining = [card for card in view.table if card not in move.take]
    if not move.take:
        remaining.append(move.card)
    return gain(view, move.card, move.take, view.table) - 1.2 * exposure(view, remaining)


def play(view: View) -> Move:
    shortlist = sorted(view.options, key=lambda move: -gain(view, move.card, move.take, view.table))[:10]
    if len(view.table) > 10:  # a crowded table would take too long
        return shortlist[0]
    return max(shortlist, key=lambda move: outlook(view, move))


if __name__ == "__main__":
    run(play)
