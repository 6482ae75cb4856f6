import re
from html import unescape

import pytest

from arena.ladder.scheduling import top_up
from arena.leagues.models import League
from tests.arena.helpers.results import refit_stale_ladders
from tests.bots import scripted

MARKUP = "<img src=x onerror=alert(1)>\"'"


def crawl(browser):
    pages, queue = {}, ["/"]
    while queue:
        path = queue.pop()
        if path not in pages:
            pages[path] = browser.get(path, follow=True)
            if "html" in pages[path]["Content-Type"]:
                queue += map(unescape, re.findall(r'(?:href|src)="(/[^"]*)"', pages[path].text))
    return pages


@pytest.mark.slow
def test_every_link_of_a_new_site_works(client):
    pages = crawl(client)
    assert {path for path, page in pages.items() if page.status_code != 200} == set()
    assert "/leagues/classic/rules/" in pages


@pytest.mark.slow
def test_every_link_works_and_users_text_stays_text(ana, teacher, client, league, worker):
    League.objects.update(description=MARKUP)
    worker.ready(ana, scripted(f"print({MARKUP!r})"), MARKUP)
    worker.ready(ana, f"raise Exception({MARKUP!r})", MARKUP)
    top_up()
    worker.play_all()
    refit_stale_ladders()
    for browser in (client, ana.browser, teacher.browser):
        pages = crawl(browser)
        assert {path for path, page in pages.items() if page.status_code != 200} == set()
        shown = [page for page in pages.values() if "html" in page["Content-Type"]]
        assert sum("&lt;img src=x" in page.text for page in shown) >= 6
        assert not any("<img src=x" in page.text for page in shown)
        assert all("default-src 'self'" in page["Content-Security-Policy"] for page in shown)
    assert not any("<" in page.get("Content-Disposition", "") for page in pages.values())


@pytest.mark.parametrize(
    "path",
    [
        f"/bots/{10**9}/",
        f"/bots/{10**30}/",
        f"/bots/{10**30}/versions/1/source/",
        f"/matches/{10**30}/",
        "/leagues/modern/",
        "/bots/starters/cobol/",
        "/setup/%00/",
        f"/api/v1/bots/{10**9}/",
        f"/api/v1/matches/{10**30}/",
        "/api/v1/leaderboard/?league=%00",
        "/api/v1/leagues/x/",
        "/api/v1/nothing/",
    ],
)
def test_what_is_not_there_is_404(client, path):
    response = client.get(path)
    assert response.status_code == 404
    assert ("json" in response["Content-Type"]) == path.startswith("/api/")


def test_an_unknown_host_name_is_told_how_to_allow_it(client):
    response = client.get("/", headers={"Host": "arena.example"})
    assert response.status_code == 400
    assert "ARENA_HOSTS" in response.text


def test_a_friendly_match_starts_from_a_bots_page(ana, house):
    path = f"/bots/{house['careful'].pk}/friendly/"
    assert (
        "This match is queued" in ana.browser.post(path, {"opponent1": house["random"].pk}, follow=True).text
    )
    assert "Choose opponents" in ana.browser.post(path, {"opponent1": 10**9}, follow=True).text
