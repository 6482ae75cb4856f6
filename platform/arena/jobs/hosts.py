"""What the workers' machines can do. The web server may be on another machine, so they tell the database."""

import hashlib
import socket
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from arena.jobs.models import Host
from bots_sandbox import LANGUAGES, language_problem, sandbox_problem

_SILENCE = timedelta(minutes=10)
_LONGEST_TEST = timedelta(minutes=5)


def host_name() -> str:
    return f"{socket.gethostname()}:{hashlib.sha256(bytes(settings.DATA_FOLDER)).hexdigest()[:8]}"


def announce_host(slots: int, *, unsafe: bool) -> Host:
    facts = {"slots": slots, "sandbox_problem": sandbox_problem() or "", "unsafe": unsafe}
    fresh: dict[str, object] = {"languages": {}, "testing_since": None, "seen_at": timezone.now()}
    return Host.objects.update_or_create(name=host_name(), defaults=facts | fresh)[0]


def this_host() -> Host:
    """Also says that it is alive."""
    host = Host.objects.get(name=host_name())
    if host.seen_at < timezone.now() - _SILENCE / 10:
        Host.objects.filter(pk=host.pk).update(seen_at=timezone.now())
    return host


def test_languages(host: Host) -> None:
    """Compilers take seconds to prove, so one of the worker's processes does it after the site is up."""
    if len(host.languages) == len(LANGUAGES) or not (host.sandboxed or host.unsafe):
        return
    now, row = timezone.now(), Host.objects.filter(pk=host.pk)
    if row.filter(Q(testing_since=None) | Q(testing_since__lt=now - _LONGEST_TEST)).update(testing_since=now):
        for name in LANGUAGES:
            host.languages[name] = language_problem(name, sandboxed=host.sandboxed)
            row.update(languages=host.languages)


def live_hosts() -> list[Host]:
    """If all are silent, the last one heard from stands for what will come back."""
    hosts = list(Host.objects.order_by("-seen_at")[:100])
    return [host for host in hosts if host.seen_at > timezone.now() - _SILENCE] or hosts[:1]


def offered_languages() -> list[str]:
    hosts = live_hosts()
    return [
        name
        for name in LANGUAGES
        if name == "python" or any(host.languages.get(name, "untested") is None for host in hosts)
    ]


def why_language_is_missing(name: str) -> str | None:
    """None if some host runs it, or has yet to find out."""
    problems = [host.languages.get(name) for host in live_hosts()]
    return problems[0] if problems and all(problems) else None
