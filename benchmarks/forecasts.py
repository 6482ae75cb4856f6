"""Forecasts against a real site: python -m benchmarks.forecasts

Ten bots of unlike strength use all of a 3 ms clock, on two cores. They are timed from their uploads
until no rating is provisional, and then through a closing run. Exits with 1 if a forecast is off by over 30%.
"""

import sys
import time
from datetime import datetime

from benchmarks.staging import as_token, load, staged
from tests.end_to_end.running import PYTHON_ONLY, wait_for

BOTS, MOVE_MS, TOLERANCE = 10, 3, 0.3
SOURCE = """import random, time
from tablic import best_move, run

def play(view):
    until = time.process_time() + view.move_ms * 0.9 / 1000
    hand = [random.choice(view.hand)] if random.random() < {slips} else view.hand
    move = best_move(view.rules, hand, view.table)
    while time.process_time() < until:
        pass
    return move

run(play)
"""


def main() -> int:
    with staged("sqlite", **PYTHON_ONLY) as stage:
        stage.inside("retire")
        site, teacher = stage.site, as_token(stage.inside("add_people", "teacher", 1, True)[0])
        tokens = stage.inside("add_people", "student", BOTS)
        stage.start(2)

        def send(method: str, route: str, **body: object) -> dict:
            return (
                site.http.request(method, f"/api/v1/{route}", headers=teacher, json=body)
                .raise_for_status()
                .json()
            )

        terms = {"move_ms": MOVE_MS, "house_bots": ["greedy"], "refuses_copies": False}
        slug = send("POST", "leagues/", name="Class", **terms)["slug"]
        foretold = stage.inside("seconds_until_firm", slug, BOTS)
        for number, token in enumerate(tokens):
            file = {"file": ("bot.py", SOURCE.format(slips=number / 30))}
            fields = {"name": f"bot {number}", "league": slug}
            site.http.post(
                "/api/v1/bots/", headers=as_token(token), data=fields, files=file
            ).raise_for_status()
        began = time.monotonic()

        def is_firm() -> bool:
            time.sleep(1)
            rows = [
                row for row in site.api(f"leaderboard/?league={slug}")["results"] if row["owner"] != "house"
            ]
            return len(rows) == BOTS and not any(row["provisional"] for row in rows)

        wait_for("a firm leaderboard", is_firm, 900)
        results = [("a first firm leaderboard", foretold, time.monotonic() - began)]

        send("PATCH", f"leagues/{slug}/", uploads_frozen=True)
        run, began = send("POST", f"leagues/{slug}/closing-runs/", games=8), time.time()
        foretold = datetime.fromisoformat(run["progress"]["expected_end"]).timestamp() - began

        def has_ended() -> bool:
            time.sleep(1)
            return (
                send("GET", f"leagues/{slug}/closing-runs/{run['id']}/")["progress"]["status"] == "finished"
            )

        wait_for("the closing run", has_ended, 900)
        results.append(("a closing run, beside the ladder", foretold, time.time() - began))
    for title, foretold, taken in results:
        print(
            f"{title}: foretold {foretold:.0f} s, took {taken:.0f} s: {foretold / taken - 1:+.0%} ({load()})"
        )
    return int(any(abs(foretold / taken - 1) > TOLERANCE for _, foretold, taken in results))


if __name__ == "__main__":
    sys.exit(main())
