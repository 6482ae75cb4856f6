"""Requests to a platform, and the one error that they fail with."""

import contextlib
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import requests
from django.conf import settings
from pylti1p3.exception import LtiException, LtiServiceException

from arena.lti import phrases
from arena.lti.people import plain
from arena.translation.phrases import Phrase, say

TIMEOUT_SECONDS = 15
_MAX_WORDS_LENGTH = 160
_ABOUT_EVERY_REQUEST = (401, 408, 429)


class PlatformError(Exception):
    def __init__(self, why: Phrase, status: int | None = None) -> None:
        super().__init__(say(why))
        self.why, self.status = why, status

    @property
    def is_refusal(self) -> bool:
        """Says whether the platform turned down this one request, so that others may still succeed."""
        return self.status is not None and self.status < 500 and self.status not in _ABOUT_EVERY_REQUEST


def is_usable_address(url: object) -> bool:
    """Says whether the site may send people and grades there. An https site takes only https."""
    schemes = ("https",) if settings.SITE_URL.startswith("https:") else ("https", "http")
    with contextlib.suppress(ValueError):
        if isinstance(url, str) and url.isprintable():
            return urlsplit(url).scheme in schemes and bool(urlsplit(url).hostname)
    return False


class PlatformSession(requests.Session):
    """A session whose requests time out, which the library's own never do."""

    def __init__(self) -> None:
        super().__init__()
        self.headers["User-Agent"] = "tablic-arena"

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        if not is_usable_address(request.url):
            raise PlatformError(phrases.NOT_HTTPS(url=plain(request.url, _MAX_WORDS_LENGTH)))
        try:
            return super().send(request, **options | {"timeout": TIMEOUT_SECONDS})
        except requests.RequestException as error:
            raise PlatformError(
                phrases.PLATFORM_UNREACHABLE(host=urlsplit(request.url or "").hostname)
            ) from error


@contextlib.contextmanager
def asking_the_platform() -> Iterator[None]:
    """Turns whatever the library raises for a bad answer into PlatformError."""
    try:
        yield
    except LtiServiceException as error:
        raise refusal(error.response) from error
    except (LtiException, AssertionError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise PlatformError(
            phrases.PLATFORM_MISUNDERSTOOD(cause=plain(repr(error), _MAX_WORDS_LENGTH))
        ) from error


def refusal(response: requests.Response) -> PlatformError:
    status = response.status_code
    return PlatformError(phrases.PLATFORM_REFUSED(status=status, words=words_of(response)), status)


def words_of(response: requests.Response) -> str:
    """Finds the reason in a refusal. Canvas gives it under `errors`, and Moodle in the status line."""
    try:
        said = response.json()
    except ValueError:
        said = "" if "html" in response.headers.get("Content-Type", "") else response.text[:2000]
    while said and isinstance(said, dict | list):
        names = ("errors", "message", "error_description", "error", "reason")
        said = said[0] if isinstance(said, list) else next(filter(None, map(said.get, names)), "")
    return plain(said or response.reason, _MAX_WORDS_LENGTH)
