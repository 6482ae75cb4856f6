"""The frame and the shared parts."""

import re

import pytest
from django.core.exceptions import ImproperlyConfigured

from arena import environment
from arena.leagues.models import League, Membership
from arena.web.emblems import EMBLEMS, emblem_svg
from arena.web.markup import markdown_html


def test_no_emblem_repeats_until_thousands_are_used():
    assert len({emblem_svg(number) for number in range(EMBLEMS)}) == EMBLEMS > 4000


def test_markdown_gives_headings_lists_tables_and_links():
    html = markdown_html("# Prizes\n\n- a *book*\n\n|a|b|\n|-|-:|\n|1|2|\n\n[rules](https://example.org/r)")
    assert all(part in html for part in ("<h2>Prizes</h2>", "<li>a <em>book</em>", '<td class="end">2'))
    assert '<a href="https://example.org/r" rel="nofollow ugc noopener">' in html


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[a](javascript:alert(1))",
        "[a](JaVaScRiPt&colon;alert(1))",
        "<javascript:alert(1)>",
        "[a](data:text/html,x)",
        "![a](https://example.org/a.png)",
        '```" onclick="alert(1)\nx\n```',
        "|a|\n|:-:|\n|1|",
    ],
)
def test_markdown_runs_and_loads_nothing(text):
    html = markdown_html(text)
    assert not re.search(r'<(script|img)|href="(?!https:)| (style|on\w+)="', html, re.IGNORECASE)


def test_the_menu_names_fifty_leagues_in_full(ana, league):
    names = [f"Beogradska gimnazija, odeljenje za računarstvo, grupa {number}" for number in range(50)]
    for number, name in enumerate(names):
        made = League.objects.create(slug=f"g{number}", name=name, rules_json=league.rules_json)
        Membership.objects.create(league=made, user=ana.user)
    page = ana.browser.get("/learn/").text
    assert all(f"<bdi>{name}</bdi>" in page for name in names)


def test_the_sites_name_and_logo_are_settings(client, settings, tmp_path):
    assert client.get("/logo/")["Content-Type"] == "image/svg+xml"
    settings.SITE_NAME, settings.SITE_LOGO = "Klub <Sedmica>", tmp_path / "logo.png"
    settings.SITE_LOGO.write_bytes(b"ours")
    page = client.get("/leagues/").text
    assert "· Klub &lt;Sedmica&gt;</title>" in page
    assert "Tablić Arena" not in page
    assert client.get("/logo/").getvalue() == b"ours"


def test_a_missing_logo_stops_the_start(monkeypatch):
    monkeypatch.setenv("ARENA_SITE_LOGO", "no-such.png")
    with pytest.raises(ImproperlyConfigured, match="ARENA_SITE_LOGO must name"):
        environment.picture_file("ARENA_SITE_LOGO")


def test_a_poll_is_answered_without_the_frame(client):
    answer = client.get("/leagues/basic/", headers={"HX-Target": "live"})
    assert 'id="live"' in answer.text
    assert 'class="top"' not in answer.text
    assert "HX-Target" in answer["Vary"]
