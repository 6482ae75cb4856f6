"""What people do during the drill. They go on through every error, as people would."""

import itertools
import threading
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import Self

import httpx

from benchmarks.staging import Stage, as_token
from tablic.starters import STARTERS
from tests.end_to_end.running import wait_for

_AUTHORS = 4
_SECONDS_BETWEEN_UPLOADS = 5
_FORMATS = ("round_robin", "double_elimination", "swiss", "single_elimination")


class Traffic:
    """A stream of uploads, and one tournament after another."""

    def __init__(self, stage: Stage) -> None:
        self.site = stage.site
        self.accepted: list[tuple[int, str]] = []
        self.answers: Counter[str] = Counter()
        self.retried = 0
        self._authors = [as_token(each) for each in stage.inside("add_people", "author", _AUTHORS)]
        self._organiser = as_token(*stage.inside("add_people", "organiser", 1, True))
        self._numbers, self._formats = itertools.count(), itertools.cycle(_FORMATS)
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._keep_going)

    def __enter__(self) -> Self:
        self._bots = [self.upload() for _ in self._authors]
        self.javascript_bot = self._authors[0], self.upload_javascript()
        checked = [*self._bots, self.javascript_bot[1]]
        wait_for(
            "the checks", lambda: all(self.site.api(f"bots/{bot}/")["active_version"] for bot in checked)
        )
        self._hold_tournament()
        wait_for("the tournament", lambda: self.tournaments()[0]["status"] != "scheduled")
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self._thread.join()

    def upload(self) -> int | None:
        """The bot's id, if the site accepted it."""
        number = next(self._numbers)
        source = f"# upload {number}\n{STARTERS['python'].read_text()}"
        try:
            answer = self.site.upload(self._authors[number % _AUTHORS], source)
        except httpx.TransportError:
            self.answers["no answer"] += 1
            return None
        self.answers[str(answer.status_code)] += 1
        if answer.status_code != 201:
            return None
        self.accepted.append((answer.json()["id"], source))
        return answer.json()["id"]

    def upload_javascript(self) -> int:
        made = self.site.upload(self._authors[0], STARTERS["javascript"].read_text(), "other", "bot.js")
        return made.raise_for_status().json()["id"]

    def tournaments(self) -> list[dict]:
        return self.site.api("tournaments/?page_size=200")["results"]

    def overview(self) -> dict:
        return self.site.api("operations/", headers=self._organiser)

    def retry_what_is_set_aside(self) -> None:
        """The drill can hit one match three times. An organiser would then press Retry."""
        for match in self.overview()["failed"]:
            answer = self.site.http.post(f"/api/v1/matches/{match['id']}/retry/", headers=self._organiser)
            self.retried += answer.is_success

    def _hold_tournament(self) -> None:
        plan = {
            "name": "Drill",
            "format": next(self._formats),
            "starts_at": (datetime.now(UTC) + timedelta(seconds=3)).isoformat(),
            "bots": self._bots,
            "deals": 1,
        }
        self.site.http.post("/api/v1/tournaments/", json=plan, headers=self._organiser).raise_for_status()

    def _keep_going(self) -> None:
        while not self._done.wait(_SECONDS_BETWEEN_UPLOADS):
            self.upload()
            try:
                self.retry_what_is_set_aside()
                if all(each["status"] == "finished" for each in self.tournaments()):
                    self._hold_tournament()
            except httpx.HTTPError:
                continue
