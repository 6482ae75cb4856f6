"""Tournaments on the real site: its scheduler, its Celery worker and its sandbox."""

import contextlib
import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import combinations
from pathlib import Path

import psutil
from playwright.sync_api import expect

from tests.bots import FIRST_OPTION
from tests.end_to_end.browsing import download, fits_the_screen, follow, sign_up
from tests.end_to_end.running import is_gone, wait_for

TABLIC = str(Path(sys.executable).with_name("tablic"))
SHORT = {"deals": 1, "target": 1, "move_ms": 10}


def schedule(site, token, bots, seconds=0, **settings):
    start = datetime.now(UTC) + timedelta(seconds=seconds)
    body = {"name": "Cup", "starts_at": start.isoformat(), "bots": bots, **SHORT, **settings}
    return site.http.post("/api/v1/tournaments/", headers=token, json=body).raise_for_status().json()["id"]


def field_of_five(site, token):
    house = [bot["id"] for bot in site.api("bots/?league=basic")["results"] if bot["name"] != "expert"]
    return house + [site.upload(token, FIRST_OPTION, name).json()["id"] for name in ("one", "two")]


def verified(archive, folder):
    (folder / "cup.zip").write_bytes(archive)
    done = subprocess.run([TABLIC, "verify", folder / "cup.zip"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def finished(site, cup):
    wait_for("the end", lambda: site.api(f"tournaments/{cup}/")["status"] == "finished", 180)
    return site.api(f"matches/?tournament={cup}&page_size=200")["results"]


def test_each_format_runs_from_its_start_to_its_podium_and_one_survives_a_crash(quiet_site, tmp_path):
    site = quiet_site(ladder=False).up("--workers=2")
    token = site.token("teacher", "--organiser")
    bots = field_of_five(site, token)
    formats = {"round_robin": {10}, "swiss": {6}, "single_elimination": {4}, "double_elimination": {8, 9}}
    cups = {name: schedule(site, token, bots, 3, format=name) for name in formats}
    for name, cup in cups.items():
        assert len(finished(site, cup)) in formats[name]
        times = site.api(f"tournaments/{cup}/")
        assert datetime.fromisoformat(times["started_at"]) >= datetime.fromisoformat(times["starts_at"])
        winner = site.api(f"tournaments/{cup}/standings/")["results"][0]["name"]
        top_step = site.http.get(f"/tournaments/{cup}/").text.split('class="place-1"')[1].split("</li>")[0]
        assert f"<bdi>{winner}</bdi>" in top_step
        archive = site.http.get(f"/api/v1/tournaments/{cup}/archive/").content
        assert f"First place: {winner}" in verified(archive, tmp_path)

    cup = schedule(site, token, bots, format="round_robin", cycles=2, deals=2)
    wait_for("mid-round", lambda: len(site.api(f"matches/?tournament={cup}&status=finished")["results"]) > 2)
    everything = [psutil.Process(site.process.pid), *site.family()]
    for process in everything:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    site.process.wait()
    wait_for("the crash", lambda: all(map(is_gone, everything)))
    restarted = datetime.now(UTC)
    site.up("--workers=2")
    matches = finished(site, cup)
    assert any(datetime.fromisoformat(match["ended_at"]) > restarted for match in matches)
    assert Counter(frozenset(match["bots"]) for match in matches) == dict.fromkeys(
        map(frozenset, combinations(bots, 2)), 2
    )
    assert "Matches: 20." in verified(site.http.get(f"/api/v1/tournaments/{cup}/archive/").content, tmp_path)


def test_an_organiser_goes_from_the_form_to_the_result(quiet_site, page, tmp_path):
    site = quiet_site(ladder=False).up()
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    page.goto(next(word for word in site.output.split() if "/setup/" in word))
    sign_up(page, "profesorka")
    page.get_by_role("navigation", name="Site").get_by_role("link", name="Tournaments").click()
    follow(page.get_by_role("link", name="Schedule one in").first)
    expect(page.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
    page.get_by_label("Name").fill("Zimski kup")
    expect(page.get_by_label("Playoff")).to_be_visible()
    page.get_by_label("Format").select_option("Single elimination")
    expect(page.get_by_label("Playoff")).to_be_hidden()
    page.get_by_label("Play a match for third place").check()
    page.get_by_label("Who plays").select_option("list")
    page.get_by_role("button", name="All or none").click()
    expect(page.locator("#estimate")).to_contain_text("Matches4")
    page.get_by_label("Hide the results").check()
    page.get_by_text("Matches, clock and").click()
    page.get_by_label("Deals in a match").fill("1")
    page.get_by_label("Points to win a game").fill("1")
    page.get_by_label("Start", exact=True).fill("2097-07-01T18:00")
    assert fits_the_screen(page)
    page.get_by_role("button", name="Schedule it").click()

    expect(page.locator(".stage")).to_contain_text("18:00 (Asia/Tokyo)")
    expect(page.get_by_role("timer")).to_contain_text(" d ")
    expect(page.get_by_role("timer")).not_to_have_text(page.get_by_role("timer").inner_text())
    page.get_by_text("Start now").click()
    page.get_by_role("button", name="Start the tournament").click()
    page.get_by_role("link", name="Bracket").click()
    expect(page.locator("#status")).to_have_text("finished")
    expect(page.locator(".seat.won")).to_have_count(0)
    for number in (1, 2):
        page.get_by_role("button", name=f"Reveal round {number}").click()
        expect(page.locator(".seat.won")).to_have_count(2 * number)
    assert fits_the_screen(page)
    page.get_by_role("link", name="Overview").click()
    winner = page.locator(".podium .place-1 a")
    report = verified(download(page, "Download all records")["buffer"], tmp_path)
    assert f"First place: {winner.inner_text()}." in report
    assert fits_the_screen(page)
    winner.click()
    expect(page.get_by_text("First: Zimski kup")).to_be_visible()
