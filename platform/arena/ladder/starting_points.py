"""What is known of a version before it has played: its predecessor, or a house bot's strength."""

from collections.abc import Collection
from itertools import groupby, pairwise

from arena.bots.models import ANCHOR, Version
from arena.leagues.models import League
from tablic.ratings import Link
from tablic.ratings.house import house_leads


def starting_points(league: League, played: Collection[int]) -> list[Link]:
    """Links each version that has played, or is active, to the one before it that has played."""
    versions = Version.objects.filter(
        bot__league=league, bot__disqualified=False, status=Version.Status.READY
    )
    rows = versions.order_by("bot", "number").values_list("bot", "pk", "bot__active_version")
    links = []
    for _bot, own in groupby(rows.iterator(10_000), lambda row: row[0]):
        chain = [version for _, version, active in own if version in played or version == active]
        links += [Link(later, earlier) for earlier, later in pairwise(chain)]
    house = dict(league.bots.filter(owner=None, disqualified=False).values_list("name", "active_version"))
    if house.get(ANCHOR) in played:
        leads = house_leads(league.rules, league.seating, league.target)
        links += [
            Link(house[name], house[ANCHOR], lead)
            for name, lead in leads.items()
            if house.get(name) in played
        ]
    return links
