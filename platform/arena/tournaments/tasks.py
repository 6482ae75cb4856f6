from dataclasses import replace
from datetime import timedelta

from django.db.models import QuerySet
from django.db.models.functions import Now

from arena.bots.models import Check
from arena.bots.tasks import CHECKS
from arena.celery import app
from arena.jobs.kinds import JobKind
from arena.jobs.tasks import declare
from arena.ladder.tasks import refit_after
from arena.matches.models import Match
from arena.matches.playable import suited_to
from arena.matches.playing import play_match
from arena.tournaments.models import Entry, Fixture, Tournament
from arena.tournaments.running.advancing import advance_tournament
from arena.tournaments.running.blockages import report_blockages

_SOON = timedelta(minutes=10)

app.task(name="arena.report_blockages")(report_blockages)


def _advance_its_tournament(match: Match) -> None:
    for tournament_id in Fixture.objects.filter(match=match).values_list("tournament", flat=True):
        advance_tournament(tournament_id)
    refit_after(match)


def _checks_that_a_start_waits_for() -> QuerySet[Check]:
    starting = Entry.objects.filter(
        tournament__status=Tournament.Status.SCHEDULED, tournament__starts_at__lt=Now() + _SOON
    )
    return Check.objects.filter(version__bot__in=starting.values("bot"))


TOURNAMENT_MATCHES = declare(
    JobKind(
        task="arena.play_tournament_match",
        jobs=lambda: Match.objects.filter(kind=Match.Kind.TOURNAMENT),
        suited_to=suited_to,
        work=play_match,
        afterwards=_advance_its_tournament,
        weight=8,
    )
)
ENTRANTS_CHECKS = declare(
    replace(
        CHECKS,
        task="arena.check_entrant",
        jobs=_checks_that_a_start_waits_for,
        weight=8,
        most_slots=lambda slots: slots - 1,
    )
)
