"""A stage that runs by itself. The scheduler's tick steps it, so no page has to stay open."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.accounts.models import User
from arena.jobs.steps import Moment
from arena.stage import phrases
from arena.stage.models import Stage
from arena.stage.presenting import Scene, scene_length, stage_of, take_step
from arena.tournaments.models import Tournament
from arena.tournaments.running.advancing import advance_tournament
from arena.tournaments.services.locking import lock, lock_as_organiser
from arena.tournaments.services.notices import log


@transaction.atomic
def set_unattended(user: User, tournament: Tournament, *, is_on: bool) -> None:
    stage = stage_of(lock_as_organiser(user, tournament))
    if is_on == stage.is_unattended or stage.scene == Scene.PODIUM:
        return
    # A game is under way by its own clock. Any other scene gets its whole time from now.
    since = stage.since if stage.scene == Scene.GAME else timezone.now()
    stage.next_step_at = since + scene_length(stage) if is_on else None
    stage.save()
    if is_on and stage.tournament.hidden:
        log(stage.tournament, phrases.STAGE_UNATTENDED(), user)


def stages_due(now: Moment) -> QuerySet[Stage]:
    return Stage.objects.filter(next_step_at__lte=now, tournament__size__gt=0)


def step_unattended_stage(stage: Stage) -> None:
    if (tournament := _step(stage.pk)).needs_publishing:
        advance_tournament(tournament)


@transaction.atomic
def _step(tournament_id: int) -> Tournament:
    """Takes one step if it is due. With nothing to show, it waits for a match, or stops if none will come."""
    stage = stage_of(tournament := lock(tournament_id))
    if stage.next_step_at is None or stage.next_step_at > timezone.now():
        return tournament
    if tournament.league.archived_at or not (take_step(None, stage, "next") or tournament.is_live):
        stage.next_step_at = None
        stage.save()
    return tournament
