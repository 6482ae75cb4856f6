"""Makes the pictures in this folder from a real site, in Chromium: python -m docs.screenshots.make"""

import base64
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.staging import staged
from tests.end_to_end.browsing import QUIET, find_chromium

# A match and a table with fixed cards. The ladder leaves benched bots alone.
FURNISH = """
from django.test import Client
from arena.accounts.services import add_user
from arena.bots.models import Bot, Version
from arena.matches.models import Match
from arena.matches.queueing import queue_friendly
from arena.play.models import HumanGame

Version.objects.update(faulty_streak=99)
ana, house = add_user("ana"), {bot.name: bot for bot in Bot.objects.filter(league__slug="basic")}
queue_friendly(ana, [house["careful"], house["greedy"]])
Match.objects.update(seed="a" * 64)
league = house["careful"].league
bots = [house[name].active_version for name in ("random", "careful", "greedy")]
HumanGame.objects.create(
    key="shown", user=ana, league=league, rules_json=league.rules_json, target=21, seed="SEED",
    awaits="bot", seat=3, teams=True, first_bot=bots[0], second_bot=bots[1], third_bot=bots[2],
)
browser = Client()
browser.force_login(ana)
print(browser.session.session_key)
"""


def save(page: Page, name: str, scale: float) -> None:
    """As WebP, which only Chromium's own protocol offers."""
    clip = {"x": 0, "y": 0, "scale": scale, **page.viewport_size}
    options = {"format": "webp", "quality": 85, "clip": clip}
    picture = page.context.new_cdp_session(page).send("Page.captureScreenshot", options)
    Path(__file__).with_name(f"{name}.webp").write_bytes(base64.b64decode(picture["data"]))


def interest(frame: dict) -> tuple[int, int]:
    """A take of several sums, with cards left in the hands and on the table."""
    sums = sum(len(group["values"]) > 1 for group in frame.get("groups", ()))
    return 2 * sums + min(len(frame["table"]), 3) + min(*map(len, frame["hands"]), 4), frame["round"]


def replay(browser: Browser, url: str) -> None:
    page = browser.new_page(viewport={"width": 1040, "height": 860})
    page.goto(f"{url}/matches/1/")
    page.get_by_role("link", name="Watch the replay").click(timeout=120_000)
    games = {n: page.request.get(f"{url}/matches/1/replay/{n}/").json()["frames"] for n in range(1, 9)}
    moments = [(interest(frame), n, at) for n, frames in games.items() for at, frame in enumerate(frames)]
    _, number, at = max(moments)
    page.goto("about:blank")
    page.goto(f"{url}/matches/1/replay/#game={number}")
    page.get_by_label("Timeline").fill(str(at))
    page.get_by_label("Timeline").blur()
    save(page, "replay", 1.25)


def table(browser: Browser, url: str, session: str) -> None:
    page = browser.new_page(viewport={"width": 390, "height": 772}, locale="sr-Latn", color_scheme="dark")
    page.emulate_media(reduced_motion="reduce")
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": url}])
    page.goto(f"{url}/play/shown/")
    page.locator(".near button").first.wait_for(timeout=120_000)
    hint = page.request.get(f"{url}/play/shown/state/?hints").json()["hint"]
    for card in (hint["card"], *hint["take"]):
        page.locator(f"button[data-card='{card}']").click()
    expect(page.locator("#actions :enabled")).to_have_count(1)
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    save(page, "play", 1.5)


def main() -> None:
    chromium = find_chromium()
    with (
        staged("sqlite", ARENA_LANGUAGES="python") as stage,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=QUIET) as browser,
    ):
        session = stage.site.shell(FURNISH).split()[-1]
        stage.start(1)
        replay(browser, stage.site.url)
        table(browser, stage.site.url, session)


if __name__ == "__main__":
    main()
