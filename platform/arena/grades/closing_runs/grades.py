"""Computes a closing run's grades, and stores them permanently once the run has ended."""

from collections import defaultdict
from collections.abc import Iterator

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from arena.bots.models import ANCHOR, Version
from arena.grades.models import ClosingRun, Grade
from arena.matches.batches import progress as batches
from arena.matches.models import HeadToHead, Match, Participant
from tablic.house import HOUSE_BOTS
from tablic.ratings import fit_deals
from tablic.testing.tally import elo_difference

_RESULT_FIELDS = ["note", "games", "elo", "low", "high", "beat"]


def progress(run: ClosingRun) -> batches.Progress:
    return batches.progress(run.batch)


def grades(run: ClosingRun) -> list[Grade]:
    """Gives the sheet's rows, best first. Until the run has ended, they show the games so far."""
    settle_if_ended(run)
    rows = list(run.grades.select_related("member", "version", "bot"))
    if not run.settled_at:
        _fill_in_results(run, rows, is_finished=False)
    return sorted(rows, key=lambda row: (row.elo is None, -(row.elo or 0), row.member.username))


def settle_if_ended(run: ClosingRun) -> None:
    """Stores the grades of a run that has ended, unless that has been done."""
    if run.settled_at or not (so_far := progress(run)).has_ended:
        return
    rows = list(run.grades.all())
    _fill_in_results(run, rows, is_finished=so_far.status == "finished")
    run.settled_at = timezone.now()
    with transaction.atomic():
        if ClosingRun.objects.filter(pk=run.pk, settled_at=None).update(settled_at=run.settled_at):
            # `bulk_update` spends several times as long on building its SQL, with the write lock held.
            Grade.objects.bulk_create(
                rows, update_conflicts=True, unique_fields=["id"], update_fields=_RESULT_FIELDS
            )


def _fill_in_results(run: ClosingRun, rows: list[Grade], *, is_finished: bool) -> None:
    """Works the results out from this run's games alone, without those of disqualified bots."""
    versions = Version.objects.filter(bot__league=run.league_id)
    house = dict(versions.filter(pk__in=run.house).values_list("pk", "bot__name"))
    struck = set(versions.filter(bot__disqualified=True).values_list("pk", flat=True)) & set(run.entrants)
    pairs = HeadToHead.objects.filter(batch=run.pk).exclude(first__in=struck).exclude(second__in=struck)
    totals = pairs.order_by("pk").values_list(*HeadToHead.FITTED)
    anchor = next((version for version, name in house.items() if name == ANCHOR), None)
    ratings = fit_deals(list(totals), anchor, run.league.seating.sides)

    played = Participant.objects.filter(match__batch=run.pk, match__status=Match.Status.FINISHED).order_by()
    legs = len(run.league.seating.legs())
    games = dict(played.values_list("version").annotate(games=Sum(F("match__deals") * legs)))

    beat: defaultdict[int | None, dict[str, bool]] = defaultdict(dict)
    for pair in pairs.filter(first__in=house) | pairs.filter(second__in=house):
        for entrant, opponent in ((pair.first_id, pair.second_id), (pair.second_id, pair.first_id)):
            if opponent in house:
                beat[entrant][house[opponent]] = bool(elo_difference(pair.deal_shares(entrant)).low > 0)
    none_beaten = dict.fromkeys(house.values(), False) if is_finished else {}

    for row in rows:
        row.games, row.beat = games.get(row.version_id, 0), none_beaten | beat[row.version_id]
        if row.version_id in struck:
            row.note = Grade.Note.DISQUALIFIED
        elif row.version_id in ratings:
            row.elo, row.low, row.high = ratings[row.version_id]


def sheet_rows(run: ClosingRun) -> Iterator[list[object]]:
    """Yields the sheet's heading and rows. A cell is empty if its games have not been played yet."""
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
    about_the_run = "" if status == "finished" else f"the run is {status}"
    for row in grades(run):
        yield [
            row.member.username,
            row.bot_name,
            row.version.number if row.version else "",
            row.games,
            *("" if figure is None else round(figure) for figure in (row.elo, row.low, row.high)),
            *({True: "yes", False: "no", None: ""}[row.beat.get(name)] for name in HOUSE_BOTS),
            ", ".join(filter(None, [row.note, about_the_run])),
        ]
