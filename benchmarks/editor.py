"""The editor's waits, with the ladder busy: python -m benchmarks.editor

Times Run to the first picture in Chromium, for the Python starter, and then 30 people who press Run together.
The baseline is the same game's work alone, in the worker. Exits with 1 if it misses a target.
"""

import json
import os
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
from playwright.sync_api import sync_playwright

from benchmarks.staging import load, staged
from tablic.starters import STARTERS
from tests.end_to_end.browsing import QUIET, find_chromium
from tests.end_to_end.running import Site, wait_for

PRESSES, PEOPLE = 10, 30
FIRST_PICTURE_SECONDS, CROWD_SECONDS = 2, 20
EDITOR_URL = "/leagues/basic/editor/python/"
SIGN_IN = f"""
from django.test import Client
from arena.accounts.services import add_user

for number in range({PEOPLE}):
    browser = Client()
    browser.force_login(add_user(f"student{{number}}"))
    print(browser.session.session_key)
"""
TIME_A_PRESS = """() => new Promise((done, fail) => {
    setTimeout(() => fail(document.getElementById("verdict").textContent), 60000);
    const began = performance.now();
    const drawn = () => requestAnimationFrame(() => done((performance.now() - began) / 1000));
    new MutationObserver(drawn).observe(document.querySelector("#viewer .stage"), {childList: true});
    document.getElementById("run-new").click();
})"""


def ladder_is_busy(site: Site) -> bool:
    return bool(site.api("matches/?status=running")["results"])


def first_pictures(site: Site, session: str) -> list[float]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(), args=QUIET) as browser,
    ):
        page, times = browser.new_page(), []
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
        for _ in range(PRESSES):
            page.goto(site.url + EDITOR_URL)
            wait_for("a busy ladder", lambda: ladder_is_busy(site))
            times.append(page.evaluate(TIME_A_PRESS))
    return times


def press_run(web: httpx.Client) -> float:
    """Asks as often as the editor's script does."""
    began = time.perf_counter()
    code = {"files": {"bot.py": STARTERS["python"].read_text()}, "entry": "bot.py", "base": 0, "kept": []}
    fields, token = {"code": json.dumps(code), "opponent": "greedy"}, web.cookies["csrftoken"]
    url = (
        web.post(f"{EDITOR_URL}run/", data=fields, headers={"X-CSRFToken": token})
        .raise_for_status()
        .json()["url"]
    )
    progress: dict[str, int] = {}
    for polls in range(1, 200):
        time.sleep(min(0.1 + 0.015 * polls + 0.12 * progress.get("ahead", 0), 1.5))
        progress = web.get(url).raise_for_status().json()
        if "problem" in progress:
            assert not progress["problem"], progress["problem"]
            return time.perf_counter() - began
    sys.exit("A run never ended.")


def crowd(site: Site, sessions: list[str]) -> list[float]:
    people = [
        httpx.Client(base_url=site.url, cookies={"sessionid": each}, timeout=60, trust_env=False)
        for each in sessions
    ]
    for web in people:
        web.get(EDITOR_URL).raise_for_status()
    wait_for("a busy ladder", lambda: ladder_is_busy(site))
    with ThreadPoolExecutor(len(people)) as pool:
        return list(pool.map(press_run, people))


def main() -> int:
    print(f"Before the start: {load()}")
    with staged("sqlite", ARENA_LANGUAGES="python", ARENA_WORKER_NICENESS="") as stage:
        sessions = stage.site.shell(SIGN_IN).split()[-PEOPLE:]
        stage.start(len(os.sched_getaffinity(0)))
        alone, together = first_pictures(stage.site, sessions[0]), crowd(stage.site, sessions)
        first_runs = f"Run.objects.order_by('pk').values_list('seconds', flat=True)[:{PRESSES}]"
        work = statistics.median(map(float, stage.site.shell(f"print(*{first_runs})").split()[-PRESSES:]))
    median = statistics.median(alone)
    print(f"the game alone, in the worker: median {work:.2f} s")
    print(
        f"Run to the first picture: median {median:.2f} s ({median / work:.1f}× the game), "
        f"slowest {max(alone):.2f} s (target under {FIRST_PICTURE_SECONDS} s)"
    )
    print(
        f"{PEOPLE} together: median {statistics.median(together):.1f} s, last {max(together):.1f} s "
        f"({max(together) / work:.0f}× the game; target under {CROWD_SECONDS} s)"
    )
    return max(alone) >= FIRST_PICTURE_SECONDS or max(together) >= CROWD_SECONDS


if __name__ == "__main__":
    sys.exit(main())
