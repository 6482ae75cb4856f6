"""Sends one message, and reads the status and the rate limit of its answer. The body is never read."""

import contextlib
import math
import signal
from collections.abc import Iterator, Mapping
from datetime import timedelta
from importlib.metadata import version
from typing import NamedTuple

import requests
import requests_hardened
import standardwebhooks
import urllib3
from django.utils import timezone
from django.utils.http import parse_http_date_safe
from requests_hardened.ip_filter import InvalidIPAddress

from arena.translation.phrases import Phrase
from arena.webhooks import phrases
from arena.webhooks.addresses import is_listed
from arena.webhooks.models import Delivery, Webhook

TIMEOUT_SECONDS = 15
"""For a whole try, however slowly the answer trickles in."""

MAX_WAIT = timedelta(days=1)
_SLACK_PAUSE = timedelta(seconds=1)
"""Slack takes one message a second."""


class Reply(NamedTuple):
    outcome: Phrase
    status: int = 0
    """0 if there was no answer."""
    wait: timedelta = timedelta()
    """How long the receiver wants no further message."""

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300


class _OutOfTime(Exception):
    pass


def send(delivery: Delivery) -> Reply:
    """Makes one try. No error's own text is passed on, since it may hold the address."""
    try:
        with _time_limit(TIMEOUT_SECONDS):
            status, headers = _post(delivery)
    except InvalidIPAddress:
        return Reply(phrases.PRIVATE_ADDRESS())
    except (_OutOfTime, requests.Timeout):
        return Reply(phrases.TIMED_OUT(seconds=TIMEOUT_SECONDS))
    except requests.exceptions.SSLError:
        return Reply(phrases.TLS_FAILED())
    except (OSError, ValueError, urllib3.exceptions.HTTPError):
        return Reply(phrases.UNREACHABLE())
    outcome = phrases.REDIRECTED if 300 <= status < 400 else phrases.ANSWERED
    return Reply(outcome(status=status), status, _wait(delivery.webhook, headers))


def _post(delivery: Delivery) -> tuple[int, Mapping[str, str]]:
    webhook = delivery.webhook
    # Without `wait`, Discord reports success for a message that it has not stored.
    query = (
        {"wait": "true"} if webhook.format == Webhook.Format.DISCORD and "wait=" not in webhook.url else {}
    )
    request = requests.Request(
        "POST", webhook.url, _headers(delivery), data=delivery.body.encode(), params=query
    ).prepare()
    url = request.url or ""
    config = requests_hardened.Config(
        ip_filter_enable=not is_listed(url),
        ip_filter_allow_loopback_ips=False,
        never_redirect=True,
        default_timeout=None,
    )
    with requests_hardened.HTTPSession(config) as session:
        # Through the adapter, since a session would use the environment's proxy and .netrc, and would read
        # the whole body of a redirect.
        verify = session.merge_environment_settings(url, {}, True, None, None)["verify"]
        with session.get_adapter(url).send(request, True, TIMEOUT_SECONDS, verify) as response:
            return response.status_code, response.headers


def _headers(delivery: Delivery) -> dict[str, str]:
    webhook, now, release = delivery.webhook, timezone.now(), version("tablic-arena")
    headers = {"Content-Type": "application/json", "User-Agent": f"tablic-arena/{release}"}
    if webhook.format == Webhook.Format.DISCORD:  # it asks for this form
        return headers | {"User-Agent": f"DiscordBot ({webhook.site_url}, {release})"}
    if webhook.is_chat:
        return headers
    return headers | {
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(math.floor(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(
            delivery.message_id, now, delivery.body
        ),
    }


def _wait(webhook: Webhook, headers: Mapping[str, str]) -> timedelta:
    waits = [_span(headers.get("Retry-After", ""))]
    if headers.get("X-RateLimit-Remaining") == "0":
        waits.append(_span(headers.get("X-RateLimit-Reset-After", "")))
    if webhook.format == Webhook.Format.SLACK:
        waits.append(_SLACK_PAUSE)
    return max(waits)


def _span(header: str) -> timedelta:
    """Reads seconds, which Discord gives with decimals, or an HTTP date. Anything else is no wait."""
    try:
        seconds = float(header)
    except ValueError:
        seconds = (parse_http_date_safe(header) or 0) - timezone.now().timestamp()
    return timedelta(seconds=min(seconds, MAX_WAIT.total_seconds())) if seconds > 0 else timedelta()


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Interrupts the block after a time. The timeout of requests is only for each single read."""

    def interrupt(*_details: object) -> None:
        raise _OutOfTime

    earlier = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)
