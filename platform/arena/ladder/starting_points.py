"""What is known of a version before it has played: its predecessor, or a house bot's strength."""

from collections.abc import Collection, Iterator, Mapping
from itertools import islice

from arena.bots.models import ANCHOR, Version
from arena.leagues.models import League
from tablic.ratings import Link
from tablic.ratings.house import house_leads


def predecessors(league: League) -> dict[int, int]:
    later = Version.objects.filter(bot__league=league, bot__disqualified=False, predecessor__isnull=False)
    return {
        version: before for version, before in later.order_by("pk").values_list("pk", "predecessor") if before
    }


def ancestors(version: int, predecessors: Mapping[int, int]) -> Iterator[int]:
    """Yields a version's predecessor, then that one's, and so on."""
    while version := predecessors.get(version, 0):
        yield version


def starting_points(league: League, played: Collection[int]) -> list[Link]:
    """Links each version that has played, or is active, to its nearest ancestor that has played."""
    earlier, links = predecessors(league), []
    active = set(
        league.bots.filter(active_version__predecessor__isnull=False).values_list("active_version", flat=True)
    )
    for version in earlier:
        if version in played or version in active:
            links += [
                Link(version, each)
                for each in islice(filter(played.__contains__, ancestors(version, earlier)), 1)
            ]
    house = dict(league.bots.filter(owner=None, disqualified=False).values_list("name", "active_version"))
    if house.get(ANCHOR) in played:
        leads = house_leads(league.rules, league.seating, league.target)
        links += [
            Link(house[name], house[ANCHOR], lead)
            for name, lead in leads.items()
            if house.get(name) in played
        ]
    return links
