"""Results leave a real site: as webhooks to stand-ins on loopback, and in frames on another origin."""

import json
import ssl
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import standardwebhooks
from playwright.sync_api import expect

from tests.end_to_end.running import wait_for
from tests.end_to_end.servers import NotInstalled, make_certificate
from tests.end_to_end.test_tournaments import schedule
from tests.webhook_receiver import STALL, Receiver

EVENTS = ["announcement", "tournament.started", "tournament.round_finished", "tournament.finished"]
FITS = """() => {
    const page = document.documentElement, table = document.querySelector(".watching");
    const reach = table ? table.getBoundingClientRect().bottom : 0;
    return page.scrollWidth <= innerWidth && page.scrollHeight <= innerHeight && reach <= innerHeight;
}"""


def hidden_knockout(site, token):
    """Plays it among three house bots, and returns its id."""
    bots = [each["id"] for each in site.api("bots/?league=basic")["results"] if each["name"] != "expert"]
    cup = schedule(site, token, bots, format="single_elimination", hidden=True, deals=1, target=1)
    wait_for("its end", lambda: site.api(f"tournaments/{cup}/")["status"] == "finished")
    return cup


def post(site, token, route, **body):
    return site.http.post(f"/api/v1/{route}", headers=token, json=body).raise_for_status().json()


def test_each_event_of_a_hidden_tournament_reaches_each_format_and_none_early(quiet_site, serve, tmp_path):
    try:
        make_certificate(tmp_path)
    except NotInstalled as error:
        pytest.skip(str(error))
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(tmp_path / "fullchain.pem", tmp_path / "key.pem")
    discord, slack, program = serve(Receiver(tls=tls)), serve(Receiver()), serve(Receiver(STALL, 200, 500))
    discord.url = discord.url.replace("127.0.0.1", "localhost")
    settings = {
        "ARENA_WEBHOOK_HOSTS": "127.0.0.1,localhost",
        "REQUESTS_CA_BUNDLE": str(tmp_path / "fullchain.pem"),
    }
    site = quiet_site(ladder=False, environment=settings | {"ARENA_LOG_LEVEL": "info"}).up()
    token = site.token("teacher", "--organiser")
    for name, receiver in {"discord": discord, "slack": slack, "json": program}.items():
        made = post(site, token, "leagues/basic/webhooks/", url=receiver.url, format=name, events=EVENTS)

    def have(count, *receivers):
        wait_for(f"message {count}", lambda: all(len(each.accepted) >= count for each in receivers))
        assert [len(each.accepted) for each in receivers] == [count] * len(receivers)

    cup = hidden_knockout(site, token)
    post(site, token, "leagues/basic/announcements/", title="All is played")
    have(2, discord, slack)  # messages keep their order, so no result was queued before the announcement
    post(site, token, f"tournaments/{cup}/reveal/", round=1)
    have(3, discord, slack)
    assert not any("🥇".encode() in each.body for each in discord.requests + slack.requests)
    post(site, token, f"tournaments/{cup}/reveal/", round=2)
    have(4, discord, slack, program)

    verify = standardwebhooks.Webhook(made["secret"]).verify
    messages = [verify(each.body, each.headers) for each in program.accepted]
    assert [each["type"] for each in messages] == [EVENTS[1], EVENTS[0], *EVENTS[2:]]
    ids = [each.headers["webhook-id"] for each in program.requests]
    assert [ids.index(each) for each in ids] == [0, 0, 2, 2, 4, 5]
    champion = site.api(f"tournaments/{cup}/standings/")["results"][0]["name"]
    assert messages[3]["data"]["podium"][0]["name"] == champion
    for chat in (discord, slack):
        texts = [json.dumps(each.json, ensure_ascii=False) for each in chat.accepted]
        words = ["Started", "All is played", "Round 1 is over", f"🥇 {champion}"]
        assert [word in text for word, text in zip(words, texts, strict=True)] == [True] * 4
        assert f"{site.url}/tournaments/{cup}/" in texts[3]
    assert "secret-token" not in site.output
    assert "Traceback" not in site.output


@pytest.fixture
def club(tmp_path):
    """Another origin, which serves a folder."""
    (tmp_path / "club").mkdir()
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "club")
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://localhost:{server.server_port}/"
        server.shutdown()


def test_chromium_shows_each_embed_inside_a_page_from_another_origin(quiet_site, page, club, tmp_path):
    site = quiet_site(ladder=False).up()
    token = site.token("teacher", "--organiser")
    bots = [each["id"] for each in site.api("bots/?league=basic")["results"] if each["name"] != "expert"]
    open_cup = schedule(site, token, bots[:2], format="round_robin", deals=1, target=1, rated=True)
    cup = hidden_knockout(site, token)
    wait_for("a rating", lambda: site.row("greedy"))
    match = site.api(f"matches/?tournament={open_cup}")["results"][0]["id"]
    lines = []
    for path, theme in {
        "leagues/basic/": "Dark",
        f"tournaments/{cup}/": "Light",
        f"tournaments/{cup}/bracket/": "As the reader prefers",
        f"matches/{match}/replay/": "Dark",
    }.items():
        page.goto(f"{site.url}/{path}")
        page.get_by_role("link", name="Embed").click()
        page.get_by_label("Colours").select_option(label=theme)
        page.get_by_role("button", name="Update").click()
        page.wait_for_url("**theme=**")
        lines.append(page.locator("#line").inner_text())
    (tmp_path / "club/index.html").write_text(
        '<!doctype html><link rel="icon" href="data:,">' + "".join(lines)
    )
    page.set_viewport_size({"width": 700, "height": 2100})
    page.goto(club)
    board, standings, bracket, replay = frames = [page.frame_locator(f"iframe >> nth={n}") for n in range(4)]

    expect(board.get_by_role("link", name="greedy")).to_be_visible()
    expect(replay.locator(".felt .card").first).to_be_visible()
    replay.locator(".controls button.main").click()
    expect(standings.get_by_text("The results are hidden")).to_be_visible()
    expect(bracket.locator(".seat.won")).to_have_count(0)
    post(site, token, f"tournaments/{cup}/reveal/", everything=True)
    expect(standings.locator(".medal.first")).to_be_visible()
    expect(bracket.locator(".seat.won").first).to_be_visible()

    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        for frame, is_dark in zip(frames, (True, False, scheme == "dark", True), strict=True):
            colour = "rgb(28, 34, 31)" if is_dark else "rgb(255, 253, 248)"
            expect(frame.locator("body")).to_have_css("background-color", colour)
    for width in (700, 340):
        page.set_viewport_size({"width": width, "height": 2100})
        for frame in frames:  # each is in another process, which learns of its new size later
            root = frame.locator("html")
            wait_for("the new width", partial(root.evaluate, "(_, width) => innerWidth <= width", width))
        assert [each.locator("html").evaluate(FITS) for each in frames] == [True] * 4, width
    read = page.evaluate("url => fetch(url).then(answer => answer.json())", f"{site.url}/api/v1/leaderboard/")
    assert "greedy" in [row["name"] for row in read["results"]]
