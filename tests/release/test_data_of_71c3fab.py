"""A site that 71c3fab stored opens whole, and goes on. `makers/release_71c3fab.py` says what is in it."""

import json

import pytest

from tests.end_to_end.running import wait_for
from tests.release.stored_sites import HOUSE_AFTER_AN_UPGRADE, Release, differences

RELEASE = Release("71c3fab")
SITE = RELEASE.facts
TEACHER = {"headers": RELEASE.tokens["teacher"]}
CORRECTED = []
"""Today's answers that differ on purpose, as `differences` words them."""
REGRADED = [
    "grades results 2 grades 0 points: was 2.12, is 2.13",
    "grades results 2 total: was 29.12, is 29.13",
]
"""Grading again rounds 2.5 less 15% as a spreadsheet does. Nothing else may change."""
STAFF_PAGES = ["course", "roster", "gradebook", "likeness", "log", "milestones/1", "closing-runs/1"]


def has_its_drafts_and_games(site):
    ana = RELEASE.signed_in(site, "ana")
    for draft in SITE["drafts"]:
        page = ana.get(draft["path"]).text
        assert all(json.dumps(text) in page.replace("\\u003C", "<") for text in draft["files"].values())
    frames = ana.get(f"/play/{SITE['games']['finished']}/replay/frames/").json()
    assert list(differences(SITE["frames"], frames, "the finished game")) == []
    assert ana.get(f"/play/{SITE['games']['open']}/state/").json()["step"] == SITE["steps"]["open"]
    assert ana.get("/play/{}/state/".format(SITE["games"]["visitor's"])).is_client_error
    assert ana.get("/leagues/class/course/").status_code == 200
    ana.close()


def shows_its_pages(site):
    teacher = RELEASE.signed_in(site, "teacher")
    paths = [f"/leagues/class/{page}/" for page in STAFF_PAGES]
    paths += [f"/tournaments/{each['id']}/" for each in site.api("tournaments/", **TEACHER)["results"]]
    paths += ["/", "/leagues/open/about/", "/leagues/open/applications/", "/leagues/open/logo.png"]
    assert {path: teacher.get(path).status_code for path in paths} == dict.fromkeys(paths, 200)
    assert "skeleton.py" in teacher.get("/leagues/class/likeness/").text
    assert teacher.get("/leagues/open/accepted-terms.csv").text == SITE["acceptances"]
    teacher.close()


def compare_again(site):
    """Every student's bot is mostly the base file. Beyond it, only ema's is like ana's."""
    route = "leagues/class/similarity/"
    before = site.api(route, **TEACHER)["made_at"]
    site.http.post(f"/api/v1/{route}", **TEACHER).raise_for_status()
    wait_for("a new report", lambda: site.api(route, **TEACHER)["made_at"] != before)
    groups = site.api(route, **TEACHER)["results"]
    assert [[each["own"]["owner"] for each in group["members"]] for group in groups] == [["ana", "ema"]]


def grade_and_count_everything_again(site):
    """filip joined cveta's team after everything was settled, and nothing stored says when."""
    course = "/api/v1/leagues/class/"
    for row in site.api("leagues/class/gradebook/", **TEACHER)["results"]:
        for cell in row["grades"]:
            if cell["milestone"] and row["member"] and cell["status"] != "pending":
                route = f"{course}milestones/{cell['milestone']}/regrade/"
                site.http.post(route, json={"member": row["member"]}, **TEACHER).raise_for_status()
    for column in site.api("leagues/class/gradebook-columns/", **TEACHER)["results"]:
        if column["settled_at"]:
            site.http.post(f"{course}gradebook-columns/{column['id']}/recount/", **TEACHER).raise_for_status()


def play_the_next_two_dates(site):
    """The second of them was moved, and the one after it skipped."""
    series = f"series/{SITE['series']}/"
    for starts_at in ("2099-01-09T17:00:00Z", "2099-01-17T09:00:00Z"):
        date = site.api(series, **TEACHER)["dates"][0]
        assert date["starts_at"] == starts_at
        route = f"tournaments/{date['tournament']}/"
        site.http.post(f"/api/v1/{route}start/", **TEACHER).raise_for_status()
        wait_for("the date", lambda route=route: site.api(route, **TEACHER)["status"] == "finished")

    def played():
        return [row["played"] for row in site.api(f"{series}table/", **TEACHER)["results"]]

    wait_for("the last date's ranks", lambda: played() == [3, 3, 3])
    coming = [date for date in site.api(series, **TEACHER)["dates"] if not date["skipped"]]
    assert coming[0]["starts_at"] == "2099-01-30T17:00:00Z"


@pytest.mark.slow
def test_everything_is_as_it_was_and_goes_on(open_release):
    site = open_release(RELEASE)
    assert RELEASE.changed_answers(site) == CORRECTED
    assert RELEASE.house_version_numbers(site) == HOUSE_AFTER_AN_UPGRADE
    has_its_drafts_and_games(site)
    shows_its_pages(site)
    gradebook = site.api("leagues/class/gradebook/", **TEACHER)

    site.spawn("worker", "--workers=1")
    site.spawn("scheduler")
    grade_and_count_everything_again(site)
    compare_again(site)
    play_the_next_two_dates(site)
    assert list(differences(gradebook, site.api("leagues/class/gradebook/", **TEACHER), "grades")) == REGRADED
    assert "Traceback" not in site.output
