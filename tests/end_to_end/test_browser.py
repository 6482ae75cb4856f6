import json
import re

from playwright.sync_api import expect

from arena.ladder.pairing import FIRM_MARGIN
from tablic.house import HOUSE_BOTS
from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tablic.starters import STARTERS
from tests.end_to_end.browsing import PHONE, download, fits_the_screen, follow, sign_up, upload
from tests.end_to_end.running import wait_for


def test_a_newcomer_gets_from_sign_up_to_the_leaderboard_on_a_phone(new_site, page):
    site, name = new_site().up(), "W" * 40
    page.goto(site.url)
    expect(page.get_by_role("link", name="greedy").first).to_be_visible()
    page.get_by_role("link", name="Sign up").click()
    sign_up(page, "Mileva")
    starter = download(page, "Python starter")
    page.get_by_label("Name").fill(name)
    upload(page, starter)

    expect(page.get_by_text("95% interval")).to_be_visible()
    assert fits_the_screen(page)
    follow(page.get_by_role("link", name="See the leaderboard"))
    row = page.locator("tr.own").text_content()
    mark, margin = re.search(r"Mileva.*\d{3}(\??)\s+±(\d+)", row, re.DOTALL).groups()
    # The starter plays as greedy does, so its second match can already make it firm.
    assert int(margin) >= FIRM_MARGIN if mark else int(margin) <= FIRM_MARGIN
    assert fits_the_screen(page)
    page.get_by_role("link", name=name).click()
    page.get_by_role("link", name=re.compile(r"^#\d+")).last.click()
    Replay(checked_record(json.loads(download(page, "Download the record")["buffer"]))).verify()
    assert fits_the_screen(page)

    page.get_by_role("link", name=name).click()
    follow(page.get_by_role("link", name="Upload a new version"))
    upload(page, starter | {"buffer": b"import pandas\n"})
    expect(page.get_by_text("Version 2 was rejected; version 1 plays on")).to_be_visible()
    expect(page.get_by_text("No module named 'pandas'")).to_be_visible()
    assert fits_the_screen(page)


DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    const drop = new DragEvent("drop", {dataTransfer, cancelable: true});
    document.querySelector("form.drop").dispatchEvent(drop);
}"""


def test_a_teacher_runs_a_private_league_from_the_printed_link_to_the_sheet(quiet_site, page):
    site = quiet_site(environment={"ARENA_SIGN_UP": "invited"}).up()
    page.goto(re.search(r"http\S+/setup/\S+", site.output)[0])
    sign_up(page, "profesorka")
    page.get_by_role("button", name="Leagues").click()
    page.get_by_role("link", name="All leagues").click()
    follow(page.get_by_role("link", name="Create a league"))
    page.get_by_label("Name", exact=True).fill("Одељење III-2")
    page.get_by_label("Public").uncheck()
    page.get_by_label("Points that end a game").fill("1")
    assert fits_the_screen(page)
    page.get_by_role("button", name="Create the league").click()

    page.get_by_role("link", name="Invite players").click()
    pupil = page.context.browser.new_page(viewport=PHONE)
    pupil.goto(page.locator("#invitation").inner_text())
    pupil.get_by_role("link", name="Make an account").click()
    sign_up(pupil, "Ђорђе")
    pupil.get_by_role("button", name="Join").click()
    follow(pupil.get_by_role("link", name="Upload a bot"))
    pupil.evaluate(DROP, ["првак.py", STARTERS["python"].read_text()])
    pupil.get_by_role("button", name="Upload").click()
    expect(pupil.get_by_role("heading", name="првак")).to_be_visible()
    expect(pupil.get_by_role("heading", name="Rating over time")).to_be_visible()
    assert fits_the_screen(pupil)

    page.get_by_role("link", name="Overview").click()
    page.get_by_role("button", name="Freeze uploads").click()
    page.get_by_role("link", name="Closing runs").click()
    page.get_by_label("Games against each house bot").fill("8")
    page.get_by_role("button", name="Start a closing run").click()
    assert (
        f"\r\nЂорђе,првак,1,{8 * len(HOUSE_BOTS)}," in download(page, "Download the sheet")["buffer"].decode()
    )
    assert fits_the_screen(page)


def test_the_leaderboard_refreshes_by_itself_and_keeps_the_keyboards_place(quiet_site, page):
    site = quiet_site().wake_ladders().up()
    page.goto(f"{site.url}/leagues/basic/")
    greedy = page.get_by_role("row").get_by_role("link", name="greedy")
    greedy.focus()
    before = page.locator("#live").inner_text()
    expect(page.locator("#live")).not_to_have_text(before, use_inner_text=True)
    expect(greedy).to_be_focused()
    page.get_by_role("link", name="API").click()
    expect(page.locator(".opblock").first).to_be_visible()
    route = page.get_by_text("/api/v1/leaderboard/csv/")
    # Swagger UI draws a long list only where it is in view.
    wait_for("the route", lambda: route.is_visible() or page.evaluate("scrollBy(0, innerHeight / 2)"), 60)
