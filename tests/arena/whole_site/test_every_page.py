"""Every page of the access table, in each language, and in Chromium with axe-core."""

import re
from importlib.resources import files
from urllib.parse import urlsplit

import pytest
from django.urls import resolve

from tests.arena.whole_site.test_access import TABLE, scene  # noqa: F401
from tests.end_to_end.browsing import PHONE
from tests.end_to_end.conftest import page  # noqa: F401

DESKTOP = {"width": 1200, "height": 800}
MISSING = "/no-such-page/"
AXE = (files("axe_playwright_python") / "axe.min.js").read_text("utf-8")
# A rule has one impact, so only the serious and critical ones need to run.
FAULTS = """async (only) => {
    const values = axe._audit.rules
        .filter(rule => rule.enabled && !rule.tags.includes("experimental"))
        .filter(rule => ["serious", "critical"].includes(rule.impact) && new RegExp(only).test(rule.id))
        .map(rule => rule.id);
    const runOnly = {type: "rule", values};
    const found = await axe.run({runOnly, resultTypes: ["violations"], preload: false});
    const faults = found.violations.map(each => `${each.id}: ${each.nodes[0].html.slice(0, 200)}`);
    if (document.documentElement.scrollWidth > innerWidth) {
        const outside = [...document.querySelectorAll("body *:not(.scrolls *)")]
            .find(each => each.getBoundingClientRect().right > innerWidth);
        faults.push(`wider than the screen: ${outside?.outerHTML.slice(0, 200)}`);
    }
    return faults;
}"""
# The second look runs the rules that a theme, or a part hidden from phones, can change.
LOOKS = [(PHONE, "light", "."), (DESKTOP, "dark", "contrast|link-|-name$|-alt$|scrollable")]
DRAWN = ".opblock, .board, html:not(:has(#swagger-ui, script[src$='viewer.js'], script[src$='table.js']))"
NOT_PROSE = re.compile(
    r'<(code|pre|script)\b.*?</\1>|<(\w+)[^>]* (?:lang="(?:en|sr-\w+)"|translate="no").*?</\2>', re.S
)
ZONE = re.compile(r"(?<=>)[A-Z]\w+/[\w /+-]+(?=<)")
ENGLISH = re.compile(
    r"\b(?:the|is|are|was|of|and|in|for|with|by|your?|not|has|it|house|ladder|friendly)\b", re.IGNORECASE
)


@pytest.fixture
def pages(scene, settings):  # noqa: F811
    """A path for each route, with the browser of the person who sees most of it."""
    settings.SENDS_EMAIL = True  # some pages exist only then
    found, routes = {MISSING: scene.browsers["visitor"]}, set()
    for request, *_ in TABLE:
        method, path = request.format(**scene.names).split()[:2]
        route = resolve(urlsplit(path).path).route
        for role in (
            ("owner", "organiser", "member", "visitor") if method == "GET" and route not in routes else ()
        ):
            response = scene.browsers[role].get(path)
            if response.status_code == 200:
                routes.add(route)
                if response["Content-Type"].startswith("text/html") and b"<html" in response.getvalue():
                    found[path] = scene.browsers[role]
                break
    assert len(found) > 25
    return found


def prose(html):
    body = ZONE.sub("", NOT_PROSE.sub("", html.partition("<head>")[2]))
    return [*re.findall(r'(?:aria-label|title|placeholder|alt)="([^"]*)"', body), *re.split("<[^>]*>", body)]


def foreign_words(path, browser):
    for language, foreign in (("sr", ENGLISH), ("sr-Latn", re.compile("[Ђ-џ]"))):
        asked = f"{path}?lang={language.lower()}" if path.endswith("/embed/") else path
        html = browser.get(asked, headers={"Accept-Language": language}).text
        yield from (f"{path} in {language}: {text.strip()}" for text in prose(html) if foreign.search(text))


@pytest.fixture
def untranslated(pages):
    """Read before Chromium starts, for Django keeps the database from a thread that runs an event loop."""
    return [fault for path, browser in pages.items() for fault in foreign_words(path, browser)]


@pytest.mark.parametrize("scene", ["public"], indirect=True)
@pytest.mark.slow
def test_every_page_is_translated_accessible_and_self_contained(live_server, pages, untranslated, page):  # noqa: F811
    """Chromium reads Cyrillic, whose words are the widest and whose decimal comma could break a drawing."""
    faults, here = list(untranslated), None
    view = page.context.browser.new_page(locale="sr")

    def note(fault):
        faults.append(f"{here}: {fault}")

    def as_if_framed(route):
        """Outside a frame, this page would lead on to the learning platform."""
        route.fulfill(response=route.fetch(headers=route.request.headers | {"sec-fetch-dest": "iframe"}))

    view.set_default_timeout(90_000)
    view.route(re.compile("/lti/login/"), as_if_framed)
    view.on("console", lambda said: said.type == "error" and here != MISSING and note(said.text))
    view.on("pageerror", note)
    view.on("request", lambda sent: sent.url.startswith(live_server.url) or note(f"asks for {sent.url}"))
    for here, browser in pages.items():
        view.context.clear_cookies()
        view.context.add_cookies(
            [
                {"name": name, "value": each.value, "url": live_server.url}
                for name, each in browser.cookies.items()
            ]
        )
        view.goto(live_server.url + here)
        view.wait_for_selector(DRAWN, state="attached")
        view.evaluate(AXE)
        for size, theme, rules in LOOKS:
            view.set_viewport_size(size)
            view.emulate_media(color_scheme=theme, reduced_motion="reduce")
            for fault in view.evaluate(FAULTS, rules):
                note(f"{theme}, {size['width']} wide: {fault}")
    assert not faults, "\n".join(faults)


def test_the_check_finds_what_it_looks_for(page):  # noqa: F811
    page.set_content('<p style="color: #ccc; width: 500px">Pale</p><button></button>')
    page.evaluate(AXE)
    found = {fault.partition(":")[0] for fault in page.evaluate(FAULTS, ".")}
    assert {"color-contrast", "button-name", "html-has-lang", "wider than the screen"} <= found
