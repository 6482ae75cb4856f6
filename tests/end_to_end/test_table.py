"""The viewer and Play in Chromium, with a real worker. The `page` fixture fails on any console error."""

import contextlib
import json
import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.bots import scripted
from tests.end_to_end.browsing import PHONE, follow
from tests.end_to_end.running import PYTHON_ONLY, Site, is_gone, wait_for
from tests.reference import ROOT

DESKTOP = {"width": 1280, "height": 800}
HOSTILE = "</script><img src=x onerror=alert(1)>"
BOT = scripted(
    f"""
    asked += 1
    if request["type"] == "play" and not request["challenged"]:
        assert len(request["hand"]) == 6 - moves % 6
        moves += 1
    print({HOSTILE!r}, "request", asked, file=sys.stderr)
    answer = request["options"][-1] if request["type"] == "challenge" else answer
    """,
    on="all",
    before="asked = moves = 0",
)
FURNISH = f"""
import sys
sys.path.append({str(ROOT)!r})
from tests.arena.play.tables import made_up_table
from django.test import Client
from arena.accounts.services import add_user
from arena.bots.models import Bot, Version
from arena.bots.store import store_program
from arena.bots.versions import add_version, choose_version
from arena.matches.models import Match
from arena.matches.queueing import queue_friendly
from arena.play.models import HumanGame, as_line
from tablic.referee.decisions import make
from django.contrib.sessions.backends.db import SessionStore
from bots_sandbox import Program

ana, random = add_user("ana"), Bot.objects.get(league__slug="basic", name="random")
bot = Bot.objects.create(league=random.league, owner=ana, name="<i>mine</i>")
Bot.objects.create(league=random.league, owner=ana, name="bot")
version = add_version(bot, store_program(Program({{"bot.py": {BOT.encode()!r}}}, "python", "bot.py")))
version.built, version.status = version.source, "ready"
version.save()
choose_version(version)
Version.objects.update(faulty_streak=99)  # the ladder rests
queue_friendly(ana, [Bot.objects.get(pk=bot.pk), random])
Match.objects.update(seed="watch", deals=1, target=1)
made_up_table(bot.league, [ana, version], seed="sit4")
random, greedy = random.active_version, Bot.objects.get(league=random.league, name="greedy").active_version
for key in ("tabs", "asked", "tally", "sideways"):
    made_up_table(bot.league, ["guest", random], key=key, seed="sit4")
made_up_table(bot.league, ["guest", random, random, greedy], key="pairs", seed="sit4", teams=True)
is_tallied = lambda game: len(game.rounds) > 1
goals = dict(asked=lambda game: game.round.pending, tally=is_tallied, pairs=is_tallied)
for key, is_reached in goals.items():
    table = HumanGame.objects.get(key=key)
    table.target = 21
    game = table.game()
    while not (is_reached(game) and game.round.seat == 0):
        decision = False if game.round.pending else game.round.options().moves[-1]
        make(game, decision)
        table.decisions, table.step = table.decisions + as_line(decision), table.step + 1
    table.save()
crash = dict(kind="crash", message="", explained="")
for key, seat, closes_at in (("partner", 2, None), ("rival", 1, None), ("event", 2, "2099-01-01T00:00Z")):
    ended = dict(awaits="nobody", fault=crash | dict(seat=seat), closes_at=closes_at)
    made_up_table(bot.league, ["guest", random, greedy, random], key=key, teams=True, **ended)
guest = SessionStore()
guest["visitor"] = "guest"
guest.save()
print(guest.session_key)
browser = Client()
browser.force_login(ana)
print(browser.session.session_key)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with contextlib.closing(Site(tmp_path_factory.mktemp("table"), environment=PYTHON_ONLY)) as site:
        assert site.run("setup").returncode == 0
        site.guest_session, site.session = site.shell(FURNISH).split()[-2:]
        site.up()
        wait_for("the match", lambda: site.api("matches/1/")["status"] == "finished")
        yield site


@pytest.fixture
def page(page):
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    yield page
    assert hosts <= {"127.0.0.1", None}


def sign_in(page, site):
    page.context.add_cookies([{"name": "sessionid", "value": site.session, "url": site.url}])


def look_over(page):
    """Nothing is wider than the screen, and axe finds nothing serious in either colour scheme."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    page.emulate_media(color_scheme="dark" if page.viewport_size == PHONE else "light")
    wait_for("the cards to rest", lambda: not page.evaluate("document.getAnimations().length"))
    found = Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"], each["nodes"][0]["any"]) for each in serious] == []


def cards_in(page, selector):
    return page.locator(f"{selector} [data-card]").evaluate_all("all => all.map(each => each.dataset.card)")


def pasted(page):
    page.context.grant_permissions(["clipboard-read"])
    expect(page.get_by_text("Copied")).to_have_count(1)
    return page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_replay_is_stepped_through(site, page, screen):
    record = site.api("matches/1/record/")
    played = record["games"][0]["rounds"][0]
    page.set_viewport_size(screen)
    page.goto(f"{site.url}/matches/1/")
    with page.expect_response("**/replay/") as opened:
        page.get_by_role("link", name="Watch the replay").click()
    assert "unsafe" not in opened.value.headers["content-security-policy"]
    place, said = page.get_by_label("Timeline"), page.locator(".caption")
    expect(said).to_have_text("Round 1 begins. <i>mine</i> leads.")
    assert cards_in(page, ".laid") == played["deck"][:4]
    expect(page.locator(".fairness")).to_contain_text(site.api("matches/1/")["seed_hash"])
    expect(page.locator(".insight")).to_be_hidden()

    step = "button => { button.click(); return document.getAnimations().length }"
    assert page.get_by_role("button", name="Step forward").evaluate(step) > 0
    assert sorted(cards_in(page, ".strip .group")) == sorted(played["moves"][0]["take"])
    page.emulate_media(reduced_motion="reduce")
    told = page.evaluate(
        """() => Array.from({length: 90}, () => {
          const card = document.querySelector(".played .card, .fresh")?.dataset.card;
          const isSettled = document.querySelector(".moves [aria-current=step]").className === "move";
          document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight", bubbles: true}));
          return [isSettled && card, document.querySelector(".board").getAnimations({subtree: true}).length];
        })"""
    )
    assert [card for card, _ in told if card] == [move["card"] for move in played["moves"]]
    assert {animations for _, animations in told} == {0}
    expect(said).to_contain_text("Winner")
    expect(page.locator(".explained td strong")).to_have_text([f"+{each}" for each in played["points"]])

    challenged = [number for number, move in enumerate(played["moves"], 1) if "challenged" in move]
    expect(page.locator(".mark.challenge")).to_have_count(len(challenged))
    page.locator(".mark.challenge").last.dispatch_event("click")
    expect(said).to_contain_text("challenges!")
    page.get_by_role("button", name="Copy a link to this move").click()
    link = pasted(page)
    page.keyboard.press("Home")
    expect(place).to_have_value("0")
    page.goto("about:blank")
    page.goto(link)
    expect(place).to_have_attribute("aria-valuetext", f"Round 1, move {challenged[-1]}")

    place.fill("1")
    page.get_by_label("Hands").select_option(label="As random saw it")
    expect(page.locator(".rivals [data-card]")).to_have_count(0)
    assert set(cards_in(page, ".near")) == set(played["deck"][10:16])
    page.get_by_label("Side by side").select_option("all")
    expect(page.locator(".near .who")).to_have_text(["random", "random"])
    expect(page.locator(".rivals [data-card]")).to_have_count(0)
    look_over(page)
    page.get_by_label("Speed").select_option("8")
    page.get_by_role("button", name="Play", exact=True).click()
    wait_for("it to play", lambda: int(place.input_value()) > 6)
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_an_owner_sees_the_log_replays_a_request_at_home_and_gets_a_review(site, page, tmp_path):
    sign_in(page, site)
    page.set_viewport_size(DESKTOP)
    page.goto(f"{site.url}/matches/1/replay/#game=2&round=1&move=2")
    page.get_by_role("button", name="Review this game").click()
    page.get_by_role("button", name="Copy the request").click()
    request = json.loads(pasted(page))
    expect(page.locator(".printed")).to_have_text(f"{HOSTILE} request {request['id']}")
    expect(page.locator(".decision strong")).to_contain_text("ms")
    page.get_by_text("The request", exact=True).click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save all requests").click()
    at_home = subprocess.run(
        [sys.executable, "-c", BOT], input=saved.value.path().read_bytes(), capture_output=True, check=True
    )
    assert json.loads(at_home.stdout.splitlines()[-1]) == request["options"][0]

    page.locator(".review li a").first.click()
    expect(page.locator(".advice").first).to_contain_text("Better")
    expect(page.locator(".mark.mistake")).to_have_count(page.locator(".review li").count())
    look_over(page)


def test_the_file_that_tablic_show_writes_plays_by_itself(page, tmp_path):
    (tmp_path / "crashing.py").write_text(scripted("if not request['stock']: sys.exit()"))
    tablic, record = [sys.executable, "-m", "tablic"], tmp_path / "match.json"
    match = [
        "match",
        "greedy",
        "crashing.py",
        "--teams",
        "--deals=1",
        f"--seed={HOSTILE}",
        f"--record={record}",
    ]
    for arguments in (match, ["show", record, "--html", "page.html"]):
        subprocess.run([*tablic, *arguments], cwd=tmp_path, check=True, capture_output=True)
    page.goto((tmp_path / "page.html").as_uri() + "#game=nine&move=4&seat=77&at=constructor")
    expect(page.locator(".hand [data-card]")).to_have_count(20)
    expect(page.locator(".fairness pre").first).to_have_text(HOSTILE)
    for kind, x in (("pointerdown", 250), ("pointerup", 100)):
        page.locator(".board").dispatch_event(kind, {"pointerType": "touch", "clientX": x})
    expect(page.locator(".hand [data-card]")).to_have_count(19)
    page.locator(".mark.fault").click()
    expect(page.locator(".caption")).to_have_text("crashing (2) loses by a fault: the program exited.")
    look_over(page)


@pytest.fixture
def tabs(page, site):
    """A visitor's browser, for tests in which the site refuses a request: the console then shows an error."""
    with page.context.browser.new_context(
        viewport=DESKTOP, base_url=site.url, reduced_motion="reduce"
    ) as context:
        context.add_cookies([{"name": "sessionid", "value": site.guest_session, "url": site.url}])
        yield context


def test_a_replay_keeps_its_place_over_a_language_switch_and_fits_a_narrow_phone(site, page):
    page.set_viewport_size({"width": 320, "height": 560})
    page.goto(f"{site.url}/matches/1/replay/")
    page.get_by_label("Game", exact=True).focus()
    page.get_by_label("Game", exact=True).select_option("2")
    expect(page.locator(".near .who")).to_have_text("random")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Српски").click()
    expect(page.locator(".transport input")).to_have_attribute("aria-valuetext", "1. рунда, 1. потез")
    assert "#game=2&round=1&move=1" in page.url
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    overflow = (
        "cells => cells.filter(each => each.scrollWidth > each.clientWidth).map(each => each.innerText)"
    )
    assert page.locator(".explained :is(thead th, td)").evaluate_all(overflow) == []
    follow(page.locator("header a[href*=login]"))
    assert "#game=2&round=1&move=1" in page.locator("main [name=next]").input_value()


def test_a_review_is_still_awaited_after_the_network_was_lost(site, tabs):
    tab = tabs.new_page()
    sign_in(tab, site)
    tab.goto("/matches/1/replay/")
    expect(tab.get_by_role("button", name="Review this game")).to_be_visible()
    was_asked = []
    tab.route("**/review/", lambda route: route.abort() if was_asked else route.continue_())
    tab.on("response", lambda response: response.request.method == "POST" and was_asked.append(True))
    tab.get_by_role("button", name="Review this game").click()
    expect(tab.locator(".review")).to_contain_text("does not answer")
    tab.unroute("**/review/")
    expect(tab.locator(".review li").first).to_be_visible()


def test_a_second_tab_catches_up_and_a_new_token_does_not_close_the_table(site, tabs):
    first, second = tabs.new_page(), tabs.new_page()
    for tab in (first, second):
        tab.goto("/play/tabs/")
        expect(tab.locator(".near button")).to_have_count(6)
    tabs.add_cookies([{"name": "csrftoken", "value": "a" * 32, "url": site.url}])  # as signing in does
    first.locator(".near button").first.click()
    first.locator("#actions :enabled:not(.plain)").click()
    expect(first.locator(".near .card")).to_have_count(5)
    second.evaluate("document.querySelector('.near button')?.click()")
    expect(second.locator(".near .card")).to_have_count(5)


def test_hints_come_during_a_challenge_and_the_prompt_leaves_the_hand_in_sight(tabs):
    tab = tabs.new_page()
    tab.set_viewport_size({"width": 360, "height": 560})
    tab.goto("/play/asked/")
    expect(tab.get_by_role("button", name="Challenge")).to_be_in_viewport(ratio=1)
    hand, prompt = tab.locator(".near").bounding_box(), tab.locator(".turn").bounding_box()
    assert hand["y"] + hand["height"] <= prompt["y"]
    expect(tab.locator(".rivals")).to_be_in_viewport(ratio=1)
    tab.get_by_label("Show hints").check()
    expect(tab.locator("#prompt")).to_contain_text("Challenged, it could take")


def test_a_rounds_points_outlast_a_reload_until_the_person_goes_on(tabs):
    tab = tabs.new_page()
    tab.goto("/play/tally/")
    expect(tab.locator(".sheet .tally")).to_be_visible()
    tab.get_by_role("button", name="Next round").click()
    tab.reload()
    expect(tab.locator("#prompt")).to_contain_text(re.compile("Your move|Do you challenge"))


@pytest.mark.parametrize(
    ("key", "verdict", "cause"),
    [
        ("partner", "You lose this one.", "Your partner greedy has faulted: the program exited."),
        ("rival", "You win!", "random (2) loses by a fault: the program exited."),
        ("event", "The points that were still in play go to you.", "Your partner greedy has faulted"),
    ],
)
def test_a_game_that_a_fault_ends_says_so_beside_its_result(tabs, key, verdict, cause):
    tab = tabs.new_page()
    tab.goto(f"/play/{key}/")
    expect(tab.locator("#prompt strong")).to_have_text(verdict)
    expect(tab.locator("#prompt")).to_contain_text(cause)


def test_a_taken_name_is_announced_and_a_free_one_is_offered(site, page):
    sign_in(page, site)
    page.goto(f"{site.url}/bots/upload/")
    file = {"name": "bot.py", "mimeType": "text/plain", "buffer": b"pass"}
    name = page.get_by_label("Name", exact=True)
    page.get_by_label("File", exact=True).set_input_files(file)
    expect(name).to_have_value("bot 2")
    page.get_by_role("button", name="Upload it as a new version of: bot").click()
    expect(name).to_have_value("bot")
    expect(page.locator("#name-taken")).to_be_visible()
    page.get_by_label("League").select_option("classic")
    expect(page.locator("#name-taken")).to_be_hidden()


def play(page, turns=500):
    """Takes what is suggested, and challenges what it may, until the game is over."""
    for _ in range(turns):
        expect(page.locator("#prompt:not(:empty):not(.quiet)")).to_be_visible()
        if page.locator("#afterwards").is_visible():
            return
        if page.locator("#prompt").text_content().startswith("Your move"):
            page.locator(".near button").first.click()
        page.locator("#actions :enabled:not(.plain)").click()


def test_a_visitor_plays_a_whole_game_on_a_phone(site, page):
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{site.url}/play/?league=classic")
    page.get_by_label("Length of the game").select_option("1")
    follow(page.get_by_role("button", name="Deal the cards"))
    page.get_by_label("No pauses between moves").check()
    page.get_by_label("Count the cards for me").check()
    expect(page.locator("#counted tbody .unseen")).to_have_count(42)
    page.get_by_label("Show hints").check()
    expect(page.locator("#prompt")).to_contain_text("Hint")
    look_over(page)
    play(page, 3)
    expect(page.locator(".near button")).to_have_count(3)
    before = cards_in(page, ".near"), cards_in(page, ".laid")
    page.reload()
    expect(page.locator(".near button")).to_have_count(3)
    assert (cards_in(page, ".near"), cards_in(page, ".laid")) == before
    play(page)
    expect(page.locator(".sheet")).to_contain_text("Winner")
    page.get_by_role("link", name="Watch the replay").click()
    expect(page.locator(".hand [data-card]")).to_have_count(12)


def test_a_game_against_a_bot_with_state_is_played_to_its_end_across_a_restart(site, page):
    def pick(*names):
        for name in names:
            page.get_by_role("button", name=name, exact=True).click()

    sign_in(page, site)
    page.set_viewport_size(DESKTOP)
    page.goto(f"{site.url}/play/")
    page.get_by_label("4, in pairs").check()
    expect(page.get_by_label("Your partner")).to_be_visible()
    page.get_by_role("link", name="Go on playing").click()
    prompt = page.locator("#prompt")
    pick("six of diamonds", "ace of spades")
    expect(prompt).to_have_text("1 is too little: 6♦ takes groups that add up to 6.")
    expect(page.get_by_role("button", name="Take", exact=True)).to_be_disabled()
    look_over(page)
    pick("ace of spades", "Lay down")
    expect(prompt).to_contain_text("Challenged!")
    pick("six of clubs")
    expect(prompt).to_contain_text("must leave nothing")
    pick("king of spades", "queen of spades")
    expect(prompt).to_have_text("6 A valid take: 0 points.")
    page.get_by_role("button", name="Take", exact=True).press("Enter")
    expect(page.get_by_role("button", name="three of clubs")).to_be_focused()
    assert cards_in(page, ".laid") == ["AS", "4H"]

    family = site.family()
    site.stop()
    wait_for("every process to end", lambda: all(map(is_gone, family)), 5)
    site.up(f"--port={urlsplit(site.url).port}")
    page.get_by_label("No pauses between moves").check()
    page.emulate_media(reduced_motion="reduce")
    play(page)
    expect(page.locator(".caption")).to_contain_text("Winner")
    expect(page.locator("#seed code")).to_have_text("sit4")


@pytest.mark.parametrize(("width", "height"), [(360, 640), (375, 553), (740, 360)])
def test_on_a_phone_a_replays_table_and_controls_are_in_view_together(site, page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.goto(f"{site.url}/matches/1/replay/#move=9")
    for part in (".felt", ".controls"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_held_sideways_the_table_the_hand_and_the_buttons_stay_in_view_after_a_tap(tabs):
    tab = tabs.new_page()
    tab.set_viewport_size({"width": 667, "height": 320})
    tab.goto("/play/sideways/")
    tab.locator(".near button").first.click()
    for part in (".laid", ".near", "#actions"):
        expect(tab.locator(part)).to_be_in_viewport(ratio=0.99)


def test_at_a_tally_the_counter_has_the_final_count_and_a_pair_has_its_whole_names(tabs):
    tab = tabs.new_page()
    tab.set_viewport_size(PHONE)
    tab.goto("/play/pairs/")
    expect(tab.get_by_role("button", name="Next round")).to_be_visible()
    tab.get_by_label("Count the cards for me").check()
    totals = [int(each) for each in tab.locator(".sheet strong").all_inner_texts()]
    expect(tab.locator("#counted p")).to_contain_text([f": {total} point" for total in totals])
    expect(tab.locator("#counted td span")).to_have_count(0)
    names = tab.locator(".sheet tbody th, .caption bdi")
    assert not any(names.evaluate_all("all => all.map(each => each.scrollWidth > each.clientWidth)"))
    tab.get_by_role("button", name="Next round").click()
    expect(tab.locator("#counted td span").first).to_be_visible()


def test_a_game_that_cannot_be_loaded_leaves_the_one_on_show(site, tabs):
    tab = tabs.new_page()
    tab.goto("/matches/1/replay/#move=9")
    expect(tab.locator(".felt")).to_be_visible()
    tabs.set_offline(True)
    tab.locator("#choice-number").select_option("2")
    expect(tab.get_by_text("That game could not be loaded")).to_be_in_viewport()
    expect(tab.locator("#choice-number")).to_have_value("1")
    expect(tab.locator(".felt")).to_be_visible()
    tabs.set_offline(False)
    tab.locator("#choice-number").select_option("2")
    expect(tab).to_have_url(re.compile("game=2"))
    expect(tab.get_by_text("That game could not be loaded")).to_have_count(0)
