"""Queueing a run, within a person's quota, and reading how it went."""

import json
import re
import secrets
import zlib
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, Min, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.services import lock_user
from arena.bots.trust import why_no_uploads
from arena.editor.code import Code, entry_of
from arena.editor.models import Run
from arena.editor.targets import EditorTarget, opponents_in
from arena.jobs.broker import dispatch_soon
from arena.jobs.hosts import answering_hosts
from arena.leagues.access import require_open
from arena.translation.coded_messages import translated
from arena.web.refusal import Refusal, TooMany
from bots_sandbox import LANGUAGES

KEPT = timedelta(hours=1)
MAX_RUNS_PER_HOUR, MAX_MINUTES_PER_HOUR = 200, 10
"""Each person's quota, over the time for which runs are kept."""


@transaction.atomic
def start_run(target: EditorTarget, code: Code, opponent: str, seed: str) -> Run:
    """Queues a game on the cards of `seed`, or on new cards. It replaces the user's queued run, if any."""
    require_open(target.league)
    if reason := why_no_uploads(target.user):
        raise Refusal(reason)
    if opponent not in opponents_in(target.league) or not re.fullmatch("([0-9a-f]{16})?", seed):
        raise Refusal(_("The editor sent something that the site can't read. Reload the page."))
    lock_user(target.user)
    forget_old_runs()
    own = Run.objects.filter(user=target.user)
    own.filter(status=Run.Status.QUEUED).delete()
    _check_quota(own)
    own.exclude(outcome=b"").update(outcome=b"")
    run = Run.objects.create(
        **target.key | {"language": _language_of(code)},
        code=code,
        opponent=opponent,
        seed=seed or secrets.token_hex(8),
    )
    dispatch_soon()
    return run


def forget_old_runs() -> None:
    Run.objects.filter(created_at__lt=timezone.now() - KEPT).exclude(status=Run.Status.RUNNING).delete()


def _check_quota(own: QuerySet[Run]) -> None:
    if own.filter(status=Run.Status.RUNNING).exists():
        raise TooMany(_("Your last run is still being played. Try again in a moment."))
    used = own.aggregate(runs=Count("pk"), seconds=Sum("seconds", default=0), first=Min("created_at"))
    if used["runs"] >= MAX_RUNS_PER_HOUR or used["seconds"] >= MAX_MINUTES_PER_HOUR * 60:
        wait = (used["first"] + KEPT - timezone.now()) // timedelta(minutes=1) + 1
        message = _(
            "You get %(runs)s runs an hour, and %(minutes)s min of play. "
            "Try again in %(wait)s min, or submit the bot."
        )
        raise TooMany(message % {"runs": MAX_RUNS_PER_HOUR, "minutes": MAX_MINUTES_PER_HOUR, "wait": wait})


def _language_of(code: Code) -> str:
    """Guesses the language from the file names, so that the run goes to a worker that has it."""
    names = [entry_of(code) or "", *code["files"]]
    guesses = (
        name for path in names for name, each in LANGUAGES.items() if path.lower().endswith(each.suffixes)
    )
    return next(guesses, "python")


def progress_of(run: Run) -> dict[str, Any]:
    """Describes a run for the editor's script, in the reader's language."""
    shown: dict[str, Any] = {"status": run.status, "seed": run.seed}
    if run.status == Run.Status.QUEUED:
        ahead = Run.objects.filter(status=Run.Status.QUEUED, pk__lt=run.pk).count()
        return shown | {"ahead": ahead, "unattended": not answering_hosts().exists()}
    if run.status == Run.Status.FAILED:
        return shown | {
            "problem": _("The site could not play this game, through no fault of your bot. Try again.")
        }
    if not run.outcome:
        return shown
    outcome = json.loads(zlib.decompress(run.outcome))
    outcome["problem"] = translated(outcome.pop("message"), outcome["problem"])
    return shown | dict(outcome)
