"""What a closing run says about each member."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, F, Sum
from django.utils.translation import pgettext

from arena.bots.models import Version
from arena.grading.members import members
from arena.ladder.models import Rating
from arena.ladder.rating import fitted_ratings
from arena.matches.models import ClosingRun, HeadToHead, Match, Participant
from tablic.house import HOUSE_BOTS
from tablic.tally import elo_difference


class Progress(NamedTuple):
    status: str
    """running, finished, cancelled, or incomplete if the machine failed some matches."""
    played: int
    matches: int

    @property
    def status_word(self) -> str:
        return {
            "running": pgettext("closing run", "running"),
            "finished": pgettext("closing run", "finished"),
            "cancelled": pgettext("closing run", "cancelled"),
            "incomplete": pgettext("closing run", "incomplete"),
        }[self.status]


class Grade(NamedTuple):
    """A member and one of their bots. For a member with no bot in the run, the rest is empty."""

    member: str
    version: Version | None = None
    rating: Rating | None = None
    games: int = 0
    beaten: tuple[str, ...] = ()
    """The house bots against which the whole 95% interval lies above even."""


def progress(run: ClosingRun) -> Progress:
    counts = Counter(dict(run.matches.order_by().values_list("status").annotate(Count("pk"))))
    if run.cancelled:
        status = "cancelled"
    elif any(counts[each] for each in Match.UNFINISHED):
        status = "running"
    else:
        status = "incomplete" if counts[Match.Status.FAILED] else "finished"
    return Progress(status, counts[Match.Status.FINISHED], counts.total())


def grades(run: ClosingRun) -> list[Grade]:
    """Best first. Only this run's games count."""
    totals = HeadToHead.objects.filter(closing_run=run)
    ratings = {rating.version_id: rating for rating in fitted_ratings(run.league, totals)}
    played = Participant.objects.filter(
        match__closing_run=run, match__status=Match.Status.FINISHED
    ).order_by()
    legs = len(run.league.seating.legs())
    games = dict(played.values_list("version").annotate(games=Sum(F("match__deals") * legs)))
    house = dict(
        Version.objects.filter(bot__league=run.league, bot__owner=None).values_list("pk", "bot__name")
    )
    beaten = defaultdict(set)
    for pair in totals.filter(first__in=house) | totals.filter(second__in=house):
        entrant, yardstick = (
            (pair.second_id, pair.first_id) if pair.first_id in house else (pair.first_id, pair.second_id)
        )
        if elo_difference(pair.deal_shares(entrant)).low > 0:
            beaten[entrant].add(house[yardstick])

    rows = []
    for version in run.entrants.select_related("bot__owner").prefetch_related("bot__teammates"):
        names = (
            ()
            if version.bot.disqualified
            else tuple(name for name in HOUSE_BOTS if name in beaten[version.pk])
        )
        for person in (version.bot.owner_name, *(each.username for each in version.bot.teammates.all())):
            rows.append(Grade(person, version, ratings.get(version.pk), games.get(version.pk, 0), names))
    graded = {row.member for row in rows}
    rows += [
        Grade(each.user.username)
        for each in members(run.league).filter(is_organiser=False)
        if each.user.username not in graded
    ]
    return sorted(
        rows, key=lambda row: (row.rating is None, -row.rating.elo if row.rating else 0, row.member)
    )


def sheet_rows(run: ClosingRun) -> Iterator[list[object]]:
    yield [
        "member",
        "bot",
        "version",
        "games",
        "elo",
        "low",
        "high",
        *(f"beat {name}" for name in HOUSE_BOTS),
        "note",
    ]
    status = progress(run).status
    for member, version, rating, games, beaten in grades(run):
        bot = [version.bot.name, version.number] if version else ["", ""]
        scale = [round(rating.elo), round(rating.low), round(rating.high)] if rating else [""] * 3
        notes = ["no bot"] * (version is None) + ["disqualified"] * bool(version and version.bot.disqualified)
        notes += [f"the run is {status}"] * (status != "finished")
        yield [
            member,
            *bot,
            games,
            *scale,
            *("yes" if name in beaten else "no" for name in HOUSE_BOTS),
            ", ".join(notes),
        ]
