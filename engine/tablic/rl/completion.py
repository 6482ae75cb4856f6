"""Whether part of a take can be completed, without listing the takes: a crowded table has millions."""

from tablic.capture.caches import remembered
from tablic.capture.counts import BORROWS, Counts, by_kind, every, highest_kind, one
from tablic.capture.groups import Groups
from tablic.capture.taker import Taker


@remembered
def addable_kinds(taker: Taker, table: Counts, taken: Counts) -> Counts:
    """Returns a mask of the kinds of which one more card leaves `taken` part of some valid take."""
    mask = 0
    for groups in taker.values:
        usable = groups.members | groups.riders
        if taken & ~usable or not groups.found_in(table):
            continue
        known: dict[tuple[Counts, Counts], bool] = {}
        for kind, count in enumerate(by_kind((table - taken) & usable & ~mask)):
            wanted = (taken + one(kind)) & ~groups.riders
            if count and _covers(groups, wanted, (table & groups.members) - wanted, known):
                mask |= every(kind)
    return mask


def _covers(groups: Groups, wanted: Counts, spare: Counts, known: dict[tuple[Counts, Counts], bool]) -> bool:
    """Tells whether all wanted cards go into groups, with the help of any of the spare ones."""
    # Two cards that make a group can always be kept together: whatever they were with makes one too.
    for kind, partner in groups.partner.items():
        if wanted & every(kind) and wanted & every(partner):
            counts = by_kind(wanted)
            pairs = counts[kind] // 2 if kind == partner else min(counts[kind], counts[partner])
            wanted -= pairs * (one(kind) + one(partner))
    if not wanted:
        return True
    if (wanted, spare) not in known:
        known[wanted, spare] = _may_add_up(groups, wanted, spare) and any(
            _covers(groups, wanted - own, spare - borrowed, known)
            for _, own, borrowed in sorted(_ways_to_place_the_highest(groups, wanted, spare))
        )
    return known[wanted, spare]


def _ways_to_place_the_highest(groups: Groups, wanted: Counts, spare: Counts) -> list[tuple[int, int, int]]:
    """Groups that hold the highest wanted card: the cards that each borrows, its wanted part and the rest."""
    ways, counts = [], by_kind(wanted)
    for group in _holding(groups, highest_kind(wanted)):
        if not (wanted + spare - group) & BORROWS:
            own = int.from_bytes(bytes(map(min, counts, by_kind(group))), "little")
            ways.append((sum(by_kind(group - own)), own, group - own))
    return ways


@remembered
def _holding(groups: Groups, kind: int) -> list[Counts]:
    return [group for led in groups.led_by[kind:] for group in led if group & every(kind)]


def _may_add_up(groups: Groups, wanted: Counts, spare: Counts) -> bool:
    """Tells whether the wanted cards and some spare ones total a multiple of the value.

    Bit n is a total of n.
    """
    totals = 1
    for worths, needed, optional in zip(groups.worth, by_kind(wanted), by_kind(spare), strict=False):
        for number in range(needed + optional):
            before, totals = totals, totals if number >= needed else 0
            for worth in worths:
                totals |= before << worth
    return any(totals >> total & 1 for total in range(0, totals.bit_length(), groups.value))
