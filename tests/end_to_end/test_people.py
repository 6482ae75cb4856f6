"""Several people in Chromium, at one table and at an evening, on a real site that is restarted."""

import contextlib
import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.end_to_end.browsing import PHONE, fits_the_screen, follow

SIDEWAYS = {"width": 740, "height": 360}
SIGN_IN = """
from django.test import Client
from arena.accounts.services import add_user, issue_token
for name in ("ana", "boris"):
    user, browser = add_user(name, organiser=name == "ana"), Client()
    browser.force_login(user)
    print(browser.session.session_key, issue_token(user)[1])
"""
# It presses the page's own buttons as they appear: any card, and then what the page suggests.
PLAY_BY_ITSELF = """moves => new Promise((done) => {
    const presses = setInterval(() => {
        const held = document.querySelector(".near button.card");
        const isOver = !document.getElementById("afterwards").hidden;
        if (isOver || (held && moves === 0)) return done(clearInterval(presses));
        const action = document.querySelector("#actions :enabled:not(.plain)");
        if (action) moves -= action.name !== "next", action.click();
        else if (held && !document.querySelector(".near [aria-pressed=true]")) held.click();
    }, 20);
})"""


@pytest.fixture
def club(quiet_site, page):
    """A site, and a phone each for ana, boris and a visitor."""
    site, errors = quiet_site(ladder=False), []
    (first, site.organiser), (second, _) = (line.split() for line in site.shell(SIGN_IN).splitlines()[-2:])
    site.up()
    with contextlib.ExitStack() as stack:
        phones = []
        for session, screen in ((first, PHONE), (second, SIDEWAYS), (None, PHONE)):
            options = {
                "viewport": screen,
                "base_url": site.url,
                "reduced_motion": "reduce",
                "has_touch": True,
            }
            context = stack.enter_context(page.context.browser.new_context(**options))
            context.add_init_script("localStorage.setItem('play-quick', 'on')")
            context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}] if session else [])
            phones.append(context.new_page())
            phones[-1].on("pageerror", errors.append)
        yield site, *phones
    assert errors == []


def play(*phones, moves=-1):
    """Lets all play at once, until the first has made so many moves or the game is over."""
    for phone in phones:
        expect(phone.locator(".felt")).to_be_visible()
    for phone in phones[1:]:
        phone.evaluate(f"void ({PLAY_BY_ITSELF})(-1)")
    phones[0].evaluate(PLAY_BY_ITSELF, moves)


def restart(site):
    site.stop()
    site.up(f"--port={urlsplit(site.url).port}")


def verified(record, folder):
    (folder / "record.json").write_text(json.dumps(record))
    subprocess.run([sys.executable, "-m", "tablic", "verify", folder / "record.json"], check=True)
    return record


def test_three_people_and_a_bot_finish_a_game_of_pairs_across_a_restart(club, tmp_path):
    site, ana, boris, guest = club
    ana.goto("/play/?league=classic&friend")
    ana.get_by_label("4, in pairs").check()
    ana.get_by_label("Your partner").select_option("open")
    ana.get_by_label("Length of the game").select_option("1")
    ana.get_by_role("button", name="Deal the cards").click()
    link = ana.locator("#invitation").inner_text()
    assert fits_the_screen(ana)
    guest.goto(link)
    guest.get_by_label("Your name at the table").fill("Mira")
    guest.get_by_role("button", name="Sit here").last.tap()
    expect(ana.get_by_text("Mira (guest)")).to_be_visible()
    boris.goto(link)
    boris.get_by_role("button", name="Sit here").press("Enter")

    ana.locator(".near button").first.tap()
    card = ana.locator(".near [aria-pressed=true]").get_attribute("data-card")
    for other in (boris, guest):
        expect(other.locator(".near [data-card]")).to_have_count(6)
        expect(other.locator(f".rivals [data-card], [data-card='{card}']")).to_have_count(0)
    ana.locator("#actions :enabled:not(.plain)").tap()
    for other in (boris, guest):
        expect(other.locator(f"[data-card='{card}']")).to_be_visible()
    play(ana, boris, guest, moves=3)
    restart(site)
    play(ana)
    for phone in (ana, boris, guest):
        expect(phone.locator("#afterwards")).to_be_visible()
    record = verified(guest.request.get(f"{guest.url}replay/record/").json(), tmp_path)
    assert record["bots"] == ["ana & Mira (guest)", "boris & careful"]

    guest.get_by_role("button", name="Rematch").tap()
    for phone in (ana, boris):
        phone.get_by_role("button", name="Join the rematch").tap()
    for phone in (ana, boris, guest):
        expect(phone.locator(".near [data-card]")).to_have_count(6)


def test_two_people_play_an_evening_across_a_restart_and_then_watch_their_games_side_by_side(club, tmp_path):
    site, ana, boris, projector = club
    now, token = datetime.now(UTC), {"Authorization": f"Token {site.organiser}"}
    greedy = next(bot["id"] for bot in site.api("bots/?league=basic")["results"] if bot["name"] == "greedy")
    times = {"opens_at": now.isoformat(), "closes_at": (now + timedelta(hours=1)).isoformat()}
    made = {"name": "Club night", "opponent": greedy, "deals": 1, **times}
    evening = site.http.post("/api/v1/leagues/basic/evenings/", json=made, headers=token).json()["id"]
    projector.goto(f"/evenings/{evening}/stage/")
    for phone in (ana, boris):
        phone.goto("/")
        phone.get_by_role("link", name="Go to the evening").tap()
        phone.get_by_role("button", name="Play deal 1 of 1").tap()
        play(phone, moves=2)
        expect(phone.get_by_label("Show hints")).to_have_count(0)
    expect(ana.locator(".near [data-card]")).to_have_count(4)
    restart(site)
    play(ana, boris)
    boris.get_by_role("link", name="See how the others did").tap()
    expect(boris.locator("#deal tbody tr")).to_have_count(5)
    expect(projector.locator(".ranking li", has_text="1/1")).to_have_count(2)

    ana.goto(f"/evenings/{evening}/")
    for _asked_and_confirmed in range(2):
        follow(ana.get_by_role("button", name="Close it now"))
    expect(boris.get_by_role("link", name="Watch", exact=True)).to_have_count(5)
    boris.get_by_role("button", name="Watch").tap()
    expect(boris.locator(".board")).to_have_count(2)
    boris.get_by_role("button", name="Review this game").tap()
    expect(boris.locator(".review li").first).to_be_visible()
    [table] = site.api("tables/", headers=token)["results"]
    [game] = verified(site.api(f"tables/{table['id']}/record/"), tmp_path)["games"]
    leads = {
        row["member"]: row["lead"]
        for row in site.api(f"leagues/basic/evenings/{evening}/standings/")["results"]
    }
    assert leads["ana"] == leads["boris"] == game["scores"][0] - game["scores"][1]
