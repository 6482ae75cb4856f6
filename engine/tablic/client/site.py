"""Requests to a site's API. Whatever goes wrong becomes a SiteError of one line."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any, Self

import httpx

from tablic.client.errors import NotFound, SiteError
from tablic.client.logins import Login

_TIMEOUT = httpx.Timeout(60, connect=10)
_PAGE_SIZE = 200
_ONE_THING = re.compile(r"/api/v1/(league|tournament|match)e?s/([^/]+)/(?:standings/|games/)?")


class Site:
    """A client of a site's API. It follows no redirect, so the token goes nowhere else."""

    def __init__(self, login: Login) -> None:
        self.address = login.address
        headers = {"Accept-Language": "en"}
        if login.token:
            headers["Authorization"] = f"Token {login.token}"
        try:
            self._http = httpx.Client(base_url=f"{login.address}/api/v1/", headers=headers, timeout=_TIMEOUT)
        except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
            raise SiteError(f"Can't use this machine's proxy or certificate settings: {error}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._http.close()

    def get(self, route: str, **query: str | int) -> dict[str, Any]:
        return self._json(self._request("GET", route, params=query))

    def post(self, route: str, **options: Any) -> dict[str, Any]:
        return self._json(self._request("POST", route, **options))

    def rows(self, route: str, most: int | None = None, **query: str | int) -> list[dict[str, Any]]:
        """Yields the rows of a list, over as many pages as it takes."""
        rows: list[dict[str, Any]] = []
        query["page_size"] = min(most or _PAGE_SIZE, _PAGE_SIZE)
        while True:
            page = self.get(route, **query)
            rows += page["results"]
            if not page["next"] or (most and len(rows) >= most):
                return rows[:most]
            query = dict(httpx.URL(page["next"]).params)

    def pages(self, route: str) -> Iterator[bytes]:
        """Yields the parts of a download that names its next part in a Link header."""
        query = httpx.QueryParams()
        while True:
            response = self._request("GET", route, params=query)
            yield response.content
            if "next" not in response.links:
                return
            query = httpx.URL(response.links["next"]["url"]).params

    def _request(self, method: str, route: str, **options: Any) -> httpx.Response:
        try:
            response = self._http.request(method, route, **options)
        except httpx.TimeoutException:
            raise SiteError(f"Can't reach {self.address}: it didn't answer in time.") from None
        except (httpx.RequestError, UnicodeError) as error:
            raise SiteError(f"Can't reach {self.address}: {_cause(error)}.") from None
        if not response.is_success:
            raise self._refusal(response)
        return response

    def _refusal(self, response: httpx.Response) -> SiteError:
        status, detail = response.status_code, ""
        with contextlib.suppress(SiteError):
            detail = str(self._json(response).get("detail", ""))
        if status == 401 and detail:
            why = "it has expired" if "expired" in detail else "it is wrong or was revoked"
            return SiteError(
                f"{self.address} doesn't accept your token: {why}. "
                f"Make a new one, and run: tablic login {self.address}"
            )
        if status == 429:
            wait = response.headers.get("Retry-After", "")
            advice = f"Try again in {wait} s." if wait.isdecimal() else detail or "Try again later."
            return SiteError(f"You have reached a rate limit of {self.address}. {advice}")
        if response.has_redirect_location:
            target = response.headers["Location"].partition("/api/v1/")[0]
            return SiteError(f"{self.address} redirects to {target}. If that is the site, log in there.")
        if status == 413:
            return SiteError(f"The upload is larger than {self.address} takes.")
        if status >= 500:
            return SiteError(f"{self.address} is not working now (HTTP {status}). Try again later.")
        if not detail:
            return self._stranger(response)
        if status == 404 and (asked := _ONE_THING.fullmatch(response.url.path)):
            return NotFound(f"{self.address} has no {asked[1]} {asked[2]} that you can see.")
        return NotFound(detail) if status == 404 else SiteError(detail)

    def _json(self, response: httpx.Response) -> dict[str, Any]:
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(data := response.json(), dict):
                return data
        raise self._stranger(response)

    def _stranger(self, response: httpx.Response) -> SiteError:
        status = f"HTTP {response.status_code}"
        return SiteError(f"{self.address} doesn't answer like a Tablić Arena ({status}). Check the address.")


def _cause(error: Exception) -> str:
    text = str(error)
    if "WRONG_VERSION_NUMBER" in text or "RECORD_LAYER_FAILURE" in text:
        return "it doesn't speak HTTPS. Try http://"
    return text.rpartition("] ")[2].rstrip(".") or "the connection broke"
