"""A bracket that is larger than a phone's screen, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.arena.stage.test_stage import click
from tests.arena.tournaments.cups import Cup
from tests.end_to_end.browsing import PHONE
from tests.end_to_end.conftest import page  # noqa: F401


@pytest.fixture
def cup(teacher, bots, no_games):
    """Its stage shows the result of the last match of round 1."""
    cup = Cup(teacher, bots(16), format="single_elimination", hidden=True)
    cup.play_on(8)
    for _ in range(8 * 3 - 1):
        click(cup)
    return cup


@pytest.mark.slow
def test_the_match_just_decided_and_the_presenters_buttons_are_in_view(live_server, cup, page):  # noqa: F811
    cookies = cup.organiser.browser.cookies.items()
    page.context.add_cookies(
        [{"name": name, "value": c.value, "url": live_server.url} for name, c in cookies]
    )
    page.set_viewport_size(PHONE | {"height": 420})  # so that round 1 is taller than the screen
    page.goto(f"{live_server.url}/tournaments/{cup.id}/stage/")
    page.locator("#clicker [value=next]").click()
    for _again_after_loading in range(2):
        expect(page.locator(".duel.moved")).to_be_in_viewport(ratio=0.99)
        expect(page.locator("#clicker")).to_be_in_viewport(ratio=0.99)
        page.goto(page.url)
