"""The stored similarity report: which versions it covers, and how a worker makes it."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import rustworkx
from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery

from arena.bots.models import BotEvent, Version
from arena.jobs.broker import dispatch_soon
from arena.jobs.life_cycle import finishing
from arena.jobs.models import Host
from arena.leagues.models import League
from arena.similarity.copies import mark_copies
from arena.similarity.models import SimilarityReport
from arena.similarity.pairs import SimilarPair, read_sources, similar_pairs
from arena.web.hooks import Hook

COUNTED_VERSIONS: Hook[Callable[[list[int]], QuerySet[Any, Any]]] = Hook()
"""Each callback takes league ids, and selects the ids of the versions graded or entered in those leagues."""


class Member(NamedTuple):
    """A version in a group, with its closest earlier match or, if none is earlier, its closest match."""

    version: int
    closest: int
    overlap: float
    identical: bool


@transaction.atomic
def compare_soon(league: League) -> None:
    League.objects.select_for_update(no_key=True).get(pk=league.pk)
    if not league.comparisons.filter(status=SimilarityReport.Status.QUEUED).exists():
        league.comparisons.create()
        dispatch_soon()


def latest_report(league: League) -> SimilarityReport | None:
    return league.comparisons.filter(status=SimilarityReport.Status.FINISHED).first()


def earlier_leagues(league: League) -> QuerySet[League]:
    """Gives the leagues from before this one that its owner organises. Rehearsals stand apart."""
    if league.is_rehearsal:
        return League.objects.none()
    owner = league.memberships.filter(is_owner=True).values("user")
    return League.objects.filter(
        pk__lt=league.pk, is_rehearsal=False, memberships__user__in=owner, memberships__is_organiser=True
    )


def covered_versions(league: League) -> QuerySet[Version]:
    """Gives the active versions, and each that was graded or entered, here and in the earlier leagues.

    It adds a bot's last version from before each teammate joined, or the next upload would excuse a copy.
    """
    leagues = [league.pk, *earlier_leagues(league).values_list("pk", flat=True)]
    joins = BotEvent.objects.filter(bot__league__in=leagues, kind=BotEvent.Kind.JOINED)
    before = Version.objects.filter(bot=OuterRef("bot"), created_at__lt=OuterRef("at"), status="ready")
    last_before = joins.annotate(last=Subquery(before.order_by("-number").values("pk")[:1]))
    counted = Q(active_in__isnull=False) | Q(pk__in=last_before.values("last"))
    for versions_in in COUNTED_VERSIONS:
        counted |= Q(pk__in=versions_in(leagues))
    of_people = Q(bot__league__in=leagues, bot__owner__isnull=False) & counted
    return Version.objects.filter(of_people | Q(active_in__league=league))


def make_report(comparison: SimilarityReport, host: Host) -> None:
    league = comparison.league
    sources = read_sources(league, covered_versions(league))
    mark_copies(league)

    def is_ours(version: Version) -> bool:
        return version.bot.league_id == league.pk and version.bot.owner_id is not None

    groups = _grouped(pair for pair in similar_pairs(sources) if is_ours(pair.first) or is_ours(pair.second))
    with finishing(comparison):
        SimilarityReport.objects.filter(pk=comparison.pk).update(
            compared=len(sources.versions) + len(sources.starters),
            groups=groups,
            starters=[each.pk for each in sources.starters if is_ours(each)],
            damaged=[each.pk for each in sources.damaged if is_ours(each)],
        )
        league.comparisons.filter(pk__lt=comparison.pk).exclude(
            status__in=SimilarityReport.UNFINISHED
        ).delete()


def _grouped(pairs: Iterable[SimilarPair]) -> list[list[Member]]:
    """Groups the pairs that share a bot.

    Each group is in upload order, and the most similar groups come first.
    """
    graph: rustworkx.PyGraph[int, None] = rustworkx.PyGraph(multigraph=False)
    nodes: dict[int, int] = {}
    best: dict[Version, tuple[tuple[bool, bool, float], Member]] = {}
    for pair in pairs:
        for own, other in ((pair.first, pair.second), (pair.second, pair.first)):
            if own.bot_id not in nodes:
                nodes[own.bot_id] = graph.add_node(own.bot_id)
            closeness = (arrival(other) < arrival(own), pair.identical, pair.overlap)
            if own not in best or closeness > best[own][0]:
                best[own] = closeness, Member(own.pk, other.pk, round(pair.overlap, 3), pair.identical)
        graph.add_edge(nodes[pair.first.bot_id], nodes[pair.second.bot_id], None)
    components = rustworkx.connected_components(graph)
    group_of = {graph[node]: number for number, component in enumerate(components) for node in component}
    groups: list[list[Member]] = [[] for _ in components]
    for version in sorted(best, key=arrival):
        groups[group_of[version.bot_id]].append(best[version][1])
    return sorted(groups, key=lambda group: (-max(each.overlap for each in group), -len(group)))


def arrival(version: Version) -> tuple[bool, float, int]:
    """Returns a sort key for upload order. House bots come first."""
    return version.bot.owner_id is not None, version.created_at.timestamp(), version.pk
