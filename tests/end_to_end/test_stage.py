"""Hidden tournaments on the stage: a presenter with a clicker, and a phone that follows."""

import pytest
from playwright.sync_api import expect

from tests.arena.whole_site.test_every_page import AXE, FAULTS
from tests.end_to_end.browsing import PHONE, fits_the_screen, follow, sign_up
from tests.end_to_end.running import wait_for
from tests.end_to_end.test_tournaments import field_of_five, finished, schedule

PROJECTOR = {"width": 1920, "height": 1080}
FITS_AND_READS = """() => {
    const scene = document.getElementById("scene");
    const names = [...scene.querySelectorAll("bdi:not(.quiet, .caption *)")];
    return scene.scrollHeight <= scene.clientHeight + 20 && scene.scrollWidth <= scene.clientWidth
        && names.every(each => parseFloat(getComputedStyle(each).fontSize) >= 28);
}"""


class Show:
    def __init__(self, site, presenter, **settings):
        self.site, self.presenter = site, presenter
        presenter.goto(next(word for word in site.output.split() if "/setup/" in word))
        sign_up(presenter, "voditelj")
        token = site.token("teacher", "--organiser")
        self.cup = schedule(site, token, field_of_five(site, token)[:4], hidden=True, **settings)
        assert finished(site, self.cup) == []
        presenter.set_viewport_size(PROJECTOR)
        presenter.goto(f"{site.url}/tournaments/{self.cup}/")
        follow(presenter.get_by_role("link", name="The stage"))
        self.phone = presenter.context.browser.new_page(viewport=PHONE)
        self.phone.goto(presenter.locator("#follow .address").text_content())

    def press(self, key, scene, *, known, on_phone=True):
        """Presses a key, and checks that exactly so many results are public once the scene is on."""
        self.presenter.keyboard.press(key)
        self.expect(scene, known, on_phone=on_phone)

    def expect(self, scene, known, *, on_phone=True):
        for page in (self.presenter, self.phone)[: 1 + on_phone]:
            expect(page.locator("#scene")).to_have_attribute("data-scene", scene)
        assert self.presenter.evaluate(FITS_AND_READS), scene
        assert fits_the_screen(self.phone)
        rounds = self.site.api(f"tournaments/{self.cup}/rounds/")["results"]
        assert sum(bool(each["decided_by"]) for one in rounds for each in one["pairings"]) == known
        # A match is made public just after the step that reveals it, and a poll can show the scene first.
        wait_for("the revealed matches", lambda: self.public_matches() >= known)
        assert self.public_matches() == known

    def public_matches(self):
        return len(self.site.api(f"matches/?tournament={self.cup}")["results"])

    def winner(self):
        return self.site.api(f"tournaments/{self.cup}/standings/")["results"][0]["name"]


@pytest.fixture
def show(quiet_site, page):
    return lambda **settings: Show(quiet_site(ladder=False).up(), page, **settings)


def test_a_hidden_knockout_is_presented_by_keyboard_and_a_phone_learns_nothing_early(show):
    stage = show(format="single_elimination")
    presenter, phone = stage.presenter, stage.phone
    for known in range(3):
        stage.press("PageDown", "pairing", known=known, on_phone=not known)
        assert presenter.locator(".victor, .wins").count() == phone.locator(".wins").count() == 0
        stage.press("PageDown", "game", known=known, on_phone=not known)
        if not known:
            for page in (presenter, phone):
                expect(page.locator("#card-table .caption")).to_contain_text("takes")
            stage.expect("game", known)
            with phone.expect_response(
                lambda answer: "/scene/" in answer.url and answer.status == 200
            ) as heard:
                pass
            game = heard.value.json()["game"]
            assert all(frame["at"] <= game["elapsed"] and frame["kind"] != "end" for frame in game["frames"])
        stage.press("ArrowRight", "result", known=known + 1, on_phone=not known)
        name = presenter.locator(".victor strong").inner_text()
        stage.press("Space", "board", known=known + 1)
        expect(phone.locator(".duel .victor")).to_have_count(known + 1)
        expect(presenter.locator(".duel.moved .victor")).to_contain_text(name)
        presenter.evaluate(AXE)
        assert presenter.evaluate(FAULTS, "contrast|-name$") == []
    stage.press("PageDown", "podium", known=3)
    expect(phone.locator(".place-1 strong")).to_have_text(stage.winner())


def test_a_hidden_swiss_is_presented_by_keyboard_and_then_runs_unattended(show):
    stage = show(format="swiss", rounds=2)
    presenter, phone = stage.presenter, stage.phone

    def points_on_the_phone():
        return sum(
            float(each.replace("½", ".5")) for each in phone.locator(".ranking strong").all_inner_texts()
        )

    assert points_on_the_phone() == 0
    for key, scene, known in [
        ("PageDown", "pairing", 0),
        ("PageDown", "game", 0),
        ("PageUp", "pairing", 0),
        ("PageDown", "game", 0),
        ("PageDown", "result", 1),
    ]:
        stage.press(key, scene, known=known, on_phone=scene == "result")
    stage.press("PageDown", "board", known=1)
    assert points_on_the_phone() == 1
    presenter.keyboard.press("r")
    for page in (presenter, phone):  # a key that is pressed on an outdated scene does nothing
        expect(page.locator("#scene h2")).to_contain_text("round 1 of 2")
    assert points_on_the_phone() == 2

    for scene, known in [("pairing", 2), ("game", 2), ("result", 3), ("board", 3)]:
        stage.press("PageDown", scene, known=known, on_phone=False)
    for scene, known in [("pairing", 3), ("game", 3), ("result", 4)]:
        stage.press("PageDown", scene, known=known, on_phone=False)
    presenter.keyboard.press("a")
    expect(presenter.locator("#unattended")).to_have_attribute("aria-pressed", "true")
    presenter.goto("about:blank")
    expect(phone.locator("#scene")).to_have_attribute("data-scene", "podium", timeout=60_000)
    expect(phone.locator(".place-1 strong").first).to_have_text(stage.winner())
