"""Makes the pictures in this folder from a real site, in Chromium: python -m docs.screenshots.make"""

import base64
from datetime import UTC, datetime
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.staging import staged
from tests.end_to_end.browsing import QUIET, find_chromium
from tests.end_to_end.running import Site, wait_for
from tests.reference import ROOT

WIDE = {"width": 1200, "height": 800}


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


def signed_in(browser: Browser, url: str, session: str, **options: object) -> Page:
    page = browser.new_page(reduced_motion="reduce", **options)
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": url}])
    page.set_default_timeout(120_000)
    return page


def editor(browser: Browser, url: str, session: str) -> None:
    page = signed_in(browser, url, session, viewport=WIDE, color_scheme="dark")
    page.goto(f"{url}/editor/")
    page.evaluate("ace.edit('code').gotoLine(17); ace.edit('code').focus()")
    page.keyboard.press("End")
    page.keyboard.press("Enter")
    page.keyboard.insert_text('print(len(view.options), "moves with", *view.hand)')
    page.get_by_role("button", name="Run", exact=True).click()
    page.locator(".prints button").nth(7).click()
    page.get_by_text("Draft saved").wait_for()
    save(page, "editor", 1)


def leaderboard(browser: Browser, site: Site) -> None:
    def is_settled() -> bool:
        rows = site.api("leaderboard/")["results"]
        return len(rows) > 10 and not any(row["provisional"] for row in rows)

    wait_for("settled ratings", is_settled, 900)
    page = browser.new_page(viewport=WIDE)
    page.goto(f"{site.url}/leagues/basic/", wait_until="networkidle")
    save(page, "leaderboard", 1)


def stage(browser: Browser, site: Site) -> None:
    token = site.token("organiser", "--organiser")
    bots = [row["bot"] for row in site.api("leaderboard/")["results"] if row["owner"] != "house"][:8]
    cup = {"name": "Spring Cup", "format": "single_elimination", "hidden": True, "bots": bots}
    made = site.http.post(
        "/api/v1/tournaments/", headers=token, json=cup | {"starts_at": datetime.now(UTC).isoformat()}
    )
    path = f"tournaments/{made.raise_for_status().json()['id']}/"
    wait_for("the final", lambda: site.api(f"{path}?peek=true", headers=token)["status"] == "finished", 600)
    site.http.post(f"/api/v1/{path}reveal/", headers=token, json={"round": 2}).raise_for_status()
    page = browser.new_page(viewport={"width": 1920, "height": 1080}, reduced_motion="reduce")
    page.goto(f"{site.url}/{path}stage/", wait_until="networkidle")
    save(page, "stage", 0.625)


def table(browser: Browser, url: str, session: str) -> None:
    phone = {"width": 390, "height": 772}
    page = signed_in(browser, url, session, viewport=phone, locale="sr-Latn", color_scheme="dark")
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
        staged("sqlite", ARENA_LANGUAGES="python", PYTHONPATH=str(ROOT)) as running,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=QUIET) as browser,
    ):
        site = running.site
        session = site.shell("from docs.screenshots.scene import fill; fill()").split()[-1]
        running.start(2)
        replay(browser, site.url)
        table(browser, site.url, session)
        editor(browser, site.url, session)
        leaderboard(browser, site)
        stage(browser, site)


if __name__ == "__main__":
    main()
