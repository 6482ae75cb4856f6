"""`arena demo`, with its own worker and real matches."""

import re

from playwright.sync_api import expect


def test_a_newcomer_gets_a_graded_class_and_a_tournament_for_the_stage(quiet_site, page):
    site = quiet_site(ladder=False)
    made = site.run("demo", timeout=660)  # it gives up by itself after ten minutes
    assert made.returncode == 0, made.stderr
    slug, password = made.stdout.split()[-1], re.search(r"password (\S+)", made.stdout)[1]
    site.rest_ladders().up()
    assert site.run("demo").stdout.split()[-1] == slug

    page.goto(f"{site.url}/leagues/{slug}/rehearsal/")
    page.get_by_label("Username").fill("lecturer")
    page.locator("input[type=password]").fill(password)
    page.locator("main form button").click()
    expect(page.locator("#progress")).to_contain_text("Everything up to now")
    rows = page.request.get(f"{site.url}/api/v1/leagues/{slug}/gradebook/").json()["results"]
    first = {row["name"].split()[1]: (row["grades"][0]["status"], row["grades"][0]["points"]) for row in rows}
    assert [first[name] for name in ("strong", "late", "teammate", "weak", "broken", "absent")] == [
        *(("passed", 10), ("passed", 8), ("passed", 10), ("failed", 0), ("rejected", 0), ("missing", 0))
    ]
    assert max(row["grades"][2]["points"] for row in rows) == 5
    (cup,) = page.request.get(f"{site.url}/api/v1/tournaments/?league={slug}").json()["results"]
    assert cup["status"] == "finished"
    assert page.request.get(f"{site.url}/tournaments/{cup['id']}/stage/").ok

    page.get_by_role("listitem").filter(has_text="Sample: late").get_by_role("button").click()
    expect(page.locator("tbody tr").first).to_contain_text("8 / 10")
    page.get_by_role("button", name="Stop viewing").click()
    page.get_by_role("link", name="Similar code").last.click()
    expect(page.locator("main")).to_contain_text("copied")
