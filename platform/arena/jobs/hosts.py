"""Records each worker's slots, languages and heartbeat in the database, where the web server reads them."""

import contextlib
import functools
import hashlib
import itertools
import resource
import socket
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from arena.data_folder import locked
from arena.jobs.models import PROCESSES_FOR_UPKEEP, Host, lately
from bots_sandbox import LANGUAGES, language_problem, sandbox_problem

HEARTBEAT = timedelta(seconds=10)
"""A worker that has been silent for this long is sent a task that updates its heartbeat."""
_SILENCE = timedelta(minutes=10)
_SELF_TEST_TIMEOUT = timedelta(minutes=5)
_MAX_OPEN_FILES = 65_536

_number = 1


def host_name() -> str:
    return _machine_name() + (f"-{_number}" if _number > 1 else "")


@functools.cache
def _machine_name() -> str:
    return f"{socket.gethostname()}:{hashlib.sha256(bytes(settings.DATA_FOLDER)).hexdigest()[:8]}"


@contextlib.contextmanager
def own_host_name() -> Iterator[str]:
    """Reserves a unique name for this worker. Workers that share a machine and a data folder are numbered."""
    global _number
    with contextlib.ExitStack() as stack:
        for _number in itertools.count(1):
            with contextlib.suppress(BlockingIOError):
                stack.enter_context(locked(host_lock(host_name(), "worker"), wait=False))
                break
        yield host_name()


def host_lock(name: str, purpose: str) -> Path:
    """Returns the path of a lock file that one worker's processes share."""
    folder = Path(settings.DATA_FOLDER, "locks")
    folder.mkdir(exist_ok=True)
    return folder / f"{name}.{purpose}"


def announce_host(slots: int, *, unsafe: bool, proving: bool = False, processes: int | None = None) -> Host:
    """Stores what this worker can do."""
    processes = processes or slots + settings.PROCESSES_BESIDE_SLOTS
    facts = {
        "slots": max(min(slots, processes - PROCESSES_FOR_UPKEEP), 1),
        "processes": processes,
        "open_files": _raise_open_files_limit(),
        "sandbox_problem": sandbox_problem() or "",
        "unsafe": unsafe,
        "proving": proving,
        "sends_mail": settings.SENDS_EMAIL,
    }
    wanted = settings.WORKER_LANGUAGES or LANGUAGES
    fresh: dict[str, object] = {
        "languages": {name: "ARENA_LANGUAGES leaves it out." for name in LANGUAGES if name not in wanted},
        "testing_since": None,
        "seen_at": timezone.now(),
        "stopped": False,
    }
    return Host.objects.update_or_create(name=host_name(), defaults=facts | fresh)[0]


def _raise_open_files_limit() -> int:
    """Raises the limit on open files, and returns it. The usual 1,024 is too few for many games in Play."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft = max(soft, min(hard, _MAX_OPEN_FILES))
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    return min(soft, _MAX_OPEN_FILES)


def note_stop(name: str) -> None:
    Host.objects.filter(name=name).update(stopped=True)


def this_host(*, scheduler_ticks: bool = False) -> Host:
    """Returns this worker's row, and updates its heartbeat. With `scheduler_ticks`, the scheduler's too."""
    host, now = Host.objects.get(name=host_name()), timezone.now()
    last = host.ticked_at if scheduler_ticks else host.seen_at
    if last is None or abs(now - last) > HEARTBEAT:
        Host.objects.filter(pk=host.pk).update(
            seen_at=now, ticked_at=now if scheduler_ticks else F("ticked_at")
        )
    return host


def other_awake_hosts() -> QuerySet[Host]:
    """Returns the other workers that have not missed a heartbeat, and so are worth sending a job."""
    return answering_hosts().filter(seen_at__gt=timezone.now() - 2 * HEARTBEAT).exclude(name=host_name())


def has_untested_languages(host: Host) -> bool:
    return len(host.languages) < len(LANGUAGES) and (host.sandboxed or host.unsafe)


def test_languages(host: Host) -> None:
    """Runs the languages' self-tests, in one process only. They take seconds, so the site starts first."""
    if not has_untested_languages(host):
        return
    now, row = timezone.now(), Host.objects.filter(pk=host.pk)
    if row.filter(Q(testing_since=None) | Q(testing_since__lt=now - _SELF_TEST_TIMEOUT)).update(
        testing_since=now
    ):
        try:
            for name in [name for name in LANGUAGES if name not in host.languages]:
                host.languages[name] = language_problem(name, sandboxed=host.sandboxed)
                row.update(languages=host.languages)
        finally:
            row.update(testing_since=None)


def live_hosts() -> list[Host]:
    """Returns the workers seen in the last ten minutes, or if there are none, the one seen last."""
    hosts = list(Host.objects.order_by("-seen_at")[:100])
    return [host for host in hosts if host.seen_at > timezone.now() - _SILENCE] or hosts[:1]


def answering_hosts() -> QuerySet[Host]:
    return Host.objects.filter(stopped=False, seen_at__range=lately())


def scheduler_ticks() -> bool:
    return Host.objects.filter(ticked_at__range=lately()).exists()


def languages_not_ready_on(host: Host) -> list[str]:
    """Lists the languages that it can't run, or has yet to test. The sandbox's self-test covers Python."""
    proving = host.proving and has_untested_languages(host)
    return [name for name in LANGUAGES if host.languages.get(name, proving and name != "python")]


def missing_languages(hosts: Sequence[Host]) -> list[str]:
    """Lists the languages that every one of these machines has found that it can't run."""
    return [name for name in LANGUAGES if hosts and all(host.languages.get(name) for host in hosts)]


def offered_languages() -> list[str]:
    hosts = live_hosts()
    return [
        name
        for name in LANGUAGES
        if name == "python" or any(host.languages.get(name, "untested") is None for host in hosts)
    ]


def why_language_is_missing(name: str) -> str | None:
    """Returns why no worker can run the language, or None if one can or has not tested it yet."""
    problems = [host.languages.get(name) for host in live_hosts()]
    return problems[0] if problems and all(problems) else None


def forget_old_hosts() -> None:
    Host.objects.filter(seen_at__lt=timezone.now() - timedelta(days=30)).delete()
