"""What a person has typed survives polls, failed saves and other tabs. Only a web server runs."""

import contextlib

import pytest
from playwright.sync_api import expect

from tests.bots import FIRST_OPTION
from tests.end_to_end.browsing import sign_up
from tests.end_to_end.running import PYTHON_ONLY, Site, free_port, wait_for

NEW = "/leagues/basic/editor/python/"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with contextlib.closing(Site(tmp_path_factory.mktemp("work"), environment=PYTHON_ONLY)) as site:
        assert site.run("setup").returncode == 0
        port = free_port()
        site.spawn("web", f"--port={port}")
        site.connect(f"http://127.0.0.1:{port}")
        wait_for("the site", site.answers)
        yield site


@pytest.fixture
def browser(site, page):
    """Its tabs may log refused requests."""
    with contextlib.closing(page.context.browser.new_context(base_url=site.url)) as context:
        yield context


def tab_at(browser, path):
    tab = browser.new_page()
    tab.goto(path)
    return tab


def join(browser, name):
    tab = tab_at(browser, "/accounts/signup/")
    sign_up(tab, name)
    tab.wait_for_url("**/upload/")
    return tab


def sign_out(tab):
    tab.goto("/accounts/")
    tab.get_by_role("button", name="Sign out").click()
    expect(tab.get_by_role("link", name="Sign in")).to_be_visible()


def type_code(tab, text):
    tab.locator("#code .ace_content").click()
    tab.keyboard.press("Control+Home")
    tab.keyboard.insert_text(f"# {text}\n")


def submit(tab, name):
    tab.goto(NEW)
    tab.get_by_role("button", name="Submit…").click()
    tab.get_by_label("Name", exact=True).fill(name)
    tab.get_by_role("button", name="Submit", exact=True).click()
    expect(tab.get_by_text("is being checked")).to_be_visible()
    return tab.url


def test_an_open_editor_saves_only_for_the_account_that_opened_it(browser):
    other = join(browser, "ana")
    editor = tab_at(browser, NEW)
    sign_out(other)
    other = join(browser, "boris")
    type_code(editor, "Ana's secret")
    expect(editor.get_by_text("This page's account is signed out")).to_be_visible()
    other.goto(NEW)
    expect(other.locator("#code")).to_contain_text("Tablić bot")
    expect(other.locator("#code")).not_to_contain_text("secret")
    sign_out(other)
    other.get_by_role("link", name="Sign in").click()
    sign_up(other, "ana")
    expect(editor.get_by_text("Draft saved")).to_be_visible()
    expect(editor.locator("#account-changed")).to_be_hidden()


def test_work_that_no_save_has_reached_is_replaced_only_when_its_author_says_so(browser):
    tab = join(browser, "vera")
    editor_url = f"{submit(tab, 'mine')}editor/"
    browser.route("**/save/", lambda route: route.abort())
    tab.goto(editor_url)
    type_code(tab, "an hour's work")
    expect(tab.get_by_text("No connection")).to_be_visible()
    tab.on("dialog", lambda dialog: dialog.accept())
    for answer, kept in (("Open the draft", "an hour's work"), ("Replace the draft", "a slip")):
        tab.goto(f"{editor_url}?from=1")
        type_code(tab, "a slip")
        expect(tab.get_by_text("Not saved yet")).to_be_visible()
        tab.get_by_text(answer).click()
        expect(tab.get_by_text("No connection")).to_be_visible()
        tab.reload()
        expect(tab.locator(".ace_line").first).to_have_text(f"# {kept}")


def test_two_tabs_without_a_connection_each_keep_their_work(browser):
    join(browser, "zoran")
    browser.route("**/save/", lambda route: route.abort())
    tabs = {text: tab_at(browser, NEW) for text in ("first", "second")}
    for text, tab in tabs.items():
        type_code(tab, text)
        expect(tab.get_by_text("No connection")).to_be_visible()
        tab.close()
    browser.unroute("**/save/")
    for text, status in (("second", "Draft saved"), ("first", "changed in another tab")):
        tab = tab_at(browser, NEW)
        expect(tab.locator(".ace_line").first).to_have_text(f"# {text}")
        expect(tab.get_by_text(status)).to_be_visible()


def test_the_entry_is_shown_and_can_be_changed(browser):
    tab = join(browser, "goran")
    tab.goto(NEW)
    tab.get_by_role("button", name="New file").click()
    tab.get_by_role("textbox", name="The file's name").fill("other.py")
    tab.keyboard.press("Enter")
    tab.keyboard.insert_text(FIRST_OPTION)
    expect(tab.get_by_label("Starts from")).to_have_value("bot.py")
    tab.get_by_label("Starts from").select_option("other.py")
    expect(tab.get_by_text("Draft saved")).to_be_visible()
    tab.goto(f"{submit(tab, 'mine')}editor/")
    expect(tab.get_by_label("Starts from")).to_have_value("other.py")


def test_a_bots_page_follows_the_check_and_leads_to_its_settings(site, browser):
    tab = join(browser, "mira")
    submit(tab, "described")
    site.shell("Version.objects.filter(bot__name='described').update(status='rejected', error='No.')")
    expect(tab.get_by_text("was rejected")).to_be_visible()
    tab.get_by_role("link", name="Settings").click()
    tab.get_by_label("Description").fill("It counts cards")
    tab.get_by_role("button", name="Save the description").click()
    tab.get_by_role("link", name="described").click()
    expect(tab.locator(".prose")).to_have_text("It counts cards")


@contextlib.contextmanager
def live_part_holding(browser, html):
    """Gives a tab whose polls fail until the block ends, and then waits until one has been answered."""
    tab = browser.new_page()
    tab.route(
        "**/*", lambda route: route.abort() if "hx-request" in route.request.headers else route.continue_()
    )
    tab.goto("/leagues/basic/matches/")
    tab.locator("#live").evaluate("(part, html) => part.innerHTML = html", html)
    yield tab
    tab.unroute("**/*")
    tab.evaluate("new Promise(done => document.addEventListener('htmx:afterOnLoad', done))")


@pytest.mark.parametrize(
    ("field", "edit"),
    [
        ("<input id=field>", lambda field: field.fill("typed")),
        ("<input id=field type=checkbox>", lambda field: field.check()),
        ("<select id=field><option>a<option>b</select>", lambda field: field.select_option("b")),
    ],
)
def test_a_live_part_is_not_refreshed_over_an_edit(browser, field, edit):
    with live_part_holding(browser, f"<form>{field}</form>") as tab:
        edit(tab.locator("#field"))
        tab.locator("h1").click()
    expect(tab.locator("#field")).to_be_visible()
    tab.evaluate("document.querySelector('#live form').reset()")
    expect(tab.locator("#field")).to_have_count(0)


def test_a_live_part_is_not_refreshed_in_the_middle_of_a_click(browser):
    with live_part_holding(browser, "<a id=link href=#followed>A link</a>") as tab:
        tab.locator("#link").hover()
        tab.mouse.down()
    tab.mouse.up()
    assert tab.evaluate("location.hash") == "#followed"
    expect(tab.locator("#link")).to_have_count(0)
