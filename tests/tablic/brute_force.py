"""The rules of a move, stated plainly, over subsets of cards. It shares no code with the engine."""

from itertools import combinations, product


def subsets(some):
    return [subset for size in range(1, len(some) + 1) for subset in combinations(some, size)]


def is_group(rules, card, value, group):
    if rules.faces == "rank" and any(each[0] in "JQK" for each in (card, *group)):
        return all(each[0] == card[0] for each in group)
    return any(sum(choice) == value for choice in product(*(rules.values[each[0]] for each in group)))


def takes_for_value(rules, card, value, table):
    """All unions of disjoint groups, and the groups."""
    groups = [frozenset(group) for group in subsets(table) if is_group(rules, card, value, group)]
    takes = set()
    for group in groups:
        takes |= {group} | {take | group for take in takes if not take & group}
    return takes, groups


def goes_along(rules, card, other):
    if rules.faces == "rank" and (card[0] in "JQK" or other[0] in "JQK"):
        return False
    return 0 in rules.values[other[0]]


def moves(rules, hand, table):
    """{(card, take): short} for every legal move."""
    found = {}
    for card in hand:
        found[card, frozenset()] = False
        for value in rules.values[card[0]]:
            takes, groups = takes_for_value(rules, card, value, table)
            found[card, frozenset()] |= bool(takes)
            for take in takes:
                short = any(not group & take for group in groups) or any(
                    goes_along(rules, card, other) for other in table if other not in take
                )
                found[card, take] = found.get((card, take), False) or short
    return found


def option_order(move):
    card, take = move
    return card.number, -len(take), sorted(each.number for each in take)


def greedy(rules, hand, table):
    def gain(move):
        card, take = move
        if not take:
            return -1, -rules.points[card]
        return sum(rules.points[each] for each in (card, *take)) + rules.sweep * (
            len(take) == len(table)
        ), len(take)

    return max(sorted(moves(rules, hand, table), key=option_order), key=gain)
