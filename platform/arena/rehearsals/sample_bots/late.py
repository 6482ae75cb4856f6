"""Tries each card's best take, and counts the harm of one reply for each rank."""

from collections import Counter

from tablic import Card, Move, View, best_take, run


def play(view: View) -> Move:
    ranks = Counter(card[0] for card in view.unseen)
    examples = {card[0]: card for card in view.unseen}
    scored: list[tuple[float, int]] = []
    for number, option in enumerate(view.options):
        if option.take and set(option.take) != set(best_take(view.rules, option.card, view.table)):
            continue
        left: list[Card] = [*view.table, option.card]
        value = 0.0
        if option.take:
            left = [card for card in view.table if card not in option.take]
            value += view.rules.points_of(option.take) + view.rules.points[option.card]
            value += 0.2 + len(option.take) / 5 + view.rules.sweep * (not left)
        for rank, copies in ranks.items() if 0 < len(left) < 10 else ():
            if lost := best_take(view.rules, examples[rank], left):
                harm = (
                    view.rules.points_of(lost)
                    + 0.5
                    + len(lost) / 5
                    + view.rules.sweep * (len(lost) == len(left))
                )
                value -= 2 * harm * copies / ranks.total()
        scored.append((value, number))
    return view.options[max(scored, default=(0, 0))[1]]


if __name__ == "__main__":
    run(play)
