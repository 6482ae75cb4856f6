"""A worker's check of a new version."""

from collections.abc import Callable
from dataclasses import replace

from django.db import transaction

from arena.bots.models import Check, Version
from arena.bots.ownership import owners_at
from arena.bots.store import load_program, store_program
from arena.bots.versions import lock_bot, update_active_version
from arena.jobs import broker
from arena.jobs.life_cycle import finishing
from arena.jobs.models import Host
from arena.leagues.models import League
from arena.translation.coded_messages import to_json
from arena.web.hooks import Hook
from bots_sandbox import LANGUAGES, Program, language_problem
from bots_sandbox.messages import message
from tablic.referee import Rejected, check, describe

SOURCE_INSPECTORS: Hook[Callable[[Version, Program], None]] = Hook()
"""Reads a version's source before it is built, and may raise Rejected."""
AFTER_ACCEPTING: Hook[Callable[[Version], None]] = Hook()
"""Is called once it is stored that a version has passed its check."""


def run_check(job: Check, host: Host) -> None:
    version = job.version
    try:
        _require_language(version, host)
        program = load_as_sent(version)
        version.description = to_json(describe(program))
        if version.status == Version.Status.CHECKING:  # else it was accepted, and is only being built again
            owners = owners_at([version.bot_id], version.created_at)[version.bot_id]
            version.by_staff = all(map(version.bot.league.is_staffed_by, owners))
        for inspect in SOURCE_INSPECTORS:
            inspect(version, program)
        built = check(program, version.bot.league.terms(), sandboxed=host.sandboxed)
        version.status, version.built = Version.Status.READY, store_program(built)
    except Rejected as rejection:
        version.status, version.error = Version.Status.REJECTED, str(rejection)
        version.error_message = to_json(rejection)
    _store_verdict(job, version)
    if version.status == Version.Status.READY:
        broker.dispatch_soon()  # its first match need not wait for what follows
        for follow_up in AFTER_ACCEPTING:
            follow_up(version)


@transaction.atomic
def _store_verdict(job: Check, version: Version) -> None:
    # Lock the league, since a retired bot may return if there is room. The job's row is locked last, as when
    # an account is deleted.
    League.objects.select_for_update(no_key=True).get(pk=version.bot.league_id)
    bot = lock_bot(version.bot_id)
    with finishing(job):
        version.save(
            update_fields=["status", "built", "error", "error_message", "description", "copy_of", "by_staff"]
        )
        update_active_version(bot)


def load_as_sent(version: Version) -> Program:
    """Loads a version's source, with the name that its author gave a lone file, and what was left out."""
    program, sent = load_program(version.source), version.as_sent
    return replace(program, sent_as=sent["name"], left_out=tuple(sent["left_out"])) if sent else program


def _require_language(version: Version, host: Host) -> None:
    name = version.source.language
    problem = (
        host.languages[name] if name in host.languages else language_problem(name, sandboxed=host.sandboxed)
    )
    if problem:
        raise Rejected(message("language_missing", language=LANGUAGES[name].title, problem=problem))
