"""A person's phone at a table. It makes the requests that the table's script makes, at little cost."""

import http.client
import json
import time
from random import Random
from typing import Any
from urllib.parse import urlencode

_CSRF_TOKEN = "a" * 32


class Phone:
    def __init__(self, port: int, session: str) -> None:
        self._link = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self._headers = {
            "Cookie": f"sessionid={session}; csrftoken={_CSRF_TOKEN}",
            "X-CSRFToken": _CSRF_TOKEN,
            "Content-Type": "application/x-www-form-urlencoded",
        }
        self.table, self.state = "", dict[str, Any]()

    def send(self, path: str, fields: dict[str, Any] | None = None) -> tuple[str, bytes]:
        """Returns where the answer leads, and its body."""
        method, body = ("GET", None) if fields is None else ("POST", urlencode(fields))
        self._link.request(method, path, body, self._headers)
        with self._link.getresponse() as answer:
            content = answer.read()
        assert answer.status < 400, (path, answer.status, content[:300])
        return answer.headers.get("Location", ""), content

    def open(self, table: str) -> None:
        self.table = table
        self.send(table)
        self.state = json.loads(self.send(f"{table}state/")[1])

    def poll(self) -> None:
        since = urlencode({"after": self.state["step"], "stamp": self.state["stamp"]})
        answer = json.loads(self.send(f"{self.table}state/?{since}")[1])
        if "frames" in answer:
            self.state = answer
        else:
            time.sleep(answer["ask_again_in"] / 1000)

    def choose(self, luck: Random, seat: int) -> dict[str, Any]:
        """Picks a card, and takes what the site suggests for it."""
        if self.state["asked"] == "challenge":
            return {"challenge": "no"}
        card = luck.choice(self.state["frames"][-1]["hands"][seat])
        verdict = json.loads(self.send(f"{self.table}check/?card={card}&step={self.state['step']}")[1])
        return {"card": card, "take": " ".join(verdict["suggested"])}

    def decide(self, decision: dict[str, Any]) -> None:
        self.state = json.loads(self.send(f"{self.table}decide/", decision | {"step": self.state["step"]})[1])

    def close(self) -> None:
        self._link.close()
