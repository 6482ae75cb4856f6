"""A league's tabs, its banner, and Manage."""

import re

from django.utils import timezone

from arena.accounts.models import User
from arena.contests.models import Page
from arena.leagues.models import League
from arena.leagues.navigation import MANAGE_PAGES, TAB_VIEWS, TABS
from arena.matches.models import Match
from arena.similarity.models import SimilarityReport
from tests.arena.grades.terms import grade, in_days, route, send_class_list, set_milestone


def links(page, part):
    """Maps the labels of one `nav` to their paths, with a star after the current one's label."""
    nav = re.search(rf'<nav class="{part}.*?</nav>', page.text, re.S)
    found = re.findall(r'<a href="([^"]+)"([^>]*)>\s*(.*?)\s*</a>', nav[0] if nav else "", re.S)
    return {label + "*" * ("aria-current" in rest): path for path, rest, label in found}


def concerns(person, league):
    page = person.browser.get(f"/leagues/{league.slug}/manage/").text
    return page.partition('id="concerns"')[2].partition("</section>")[0]


def test_there_are_at_most_six_tabs_and_each_view_belongs_to_one():
    routes = [tab.route for tab in TABS]
    assert len(routes) <= 6
    assert {view.tab for view in TAB_VIEWS} <= set(routes)


def test_the_charts_are_views_of_the_leaderboard_unless_it_is_hidden(league, client):
    page = client.get("/leagues/basic/crosstable/")
    assert list(links(page, "tabs")) == ["Leaderboard*", "Matches", "Tournaments", "About"]
    assert list(links(page, "views")) == ["Ratings", "Over time", "Crosstable*"]
    assert links(page, "tabs")["About"] == "/leagues/basic/rules/"
    assert 'href="/play/?league=basic"' in page.text
    League.objects.update(leaderboard_hidden=True)
    assert links(client.get("/leagues/basic/"), "views") == {}


def test_each_page_in_the_menu_opens_for_its_reader_and_marks_itself(course, teacher, assistant, ana):
    sizes = []
    for person in (teacher, assistant):
        menu = links(person.browser.get(f"/leagues/{course.slug}/manage/"), "side-menu")
        sizes.append(len(menu))
        for label, path in menu.items():
            page = person.browser.get(path)
            assert "Manage*" in links(page, "tabs"), path
            assert f"{label.rstrip('*')}*" in links(page, "side-menu")
    assert sizes[1] < sizes[0] <= len(list(MANAGE_PAGES))
    assert links(ana.browser.get(f"/leagues/{course.slug}/course/"), "side-menu") == {}


def test_a_frozen_leagues_banner_offers_uploading_to_those_with_an_extension(course, teacher, ana, boris):
    milestone = set_milestone(teacher, course)
    teacher.send("post", route(milestone, "extend/"), member="ana", until=in_days(3))
    League.objects.update(uploads_frozen=True)
    extended, other = (each.browser.get(course.get_absolute_url()).text for each in (ana, boris))
    for button in ("Upload a bot", "Write a bot"):
        assert button in extended
        assert button not in other
    assert "Uploads are frozen" in other


def test_manage_opens_on_the_first_steps_until_they_are_taken(league, teacher, ana):
    new = teacher.new_league(name="New")
    assert "Send the invitation link" in concerns(teacher, new)
    assert "importing your class list" in concerns(teacher, new)
    ana.join(new)
    assert "Nothing needs your attention." in concerns(teacher, new)


def test_manage_opens_on_what_has_failed_and_what_waits(course, teacher, assistant, ana, hand_in, wait):
    hand_in(ana, "strong")
    milestone = set_milestone(teacher, course)
    wait(days=1)
    grade()
    send_class_list(teacher, course, "Name,E-mail\nNenad Odsutni,nenad@example.org\n")
    course.roster.update(mail_failure="550")
    User.objects.filter(pk=ana.user.pk).update(mail_failure="550")
    SimilarityReport.objects.update(status="finished", ended_at=timezone.now(), groups=[[]])
    Match.objects.filter(pk=Match.objects.first().pk).update(status=Match.Status.FAILED)
    for_all = ["could not be mailed: 1", "have not joined: 1", "does not reach: 1", "last report: 1"]
    for_organisers = ["failed to play: 1", "release the deals"]
    shown = concerns(teacher, course)
    assert [each for each in for_all + for_organisers if each not in shown] == []
    assert shown.index("failed to play") < shown.index("does not reach")
    shown = concerns(assistant, course)
    assert [each for each in for_all + for_organisers if each in shown] == for_all
    teacher.send("post", route(milestone, "release/"))
    assert "release the deals" not in concerns(teacher, course)


def test_manage_names_waiting_applications_and_a_blocked_tournament(course, teacher, assistant, ana, wait):
    page = Page.objects.create(league=course, kind="league", contest_id=course.pk, needs_approval=True)
    application = page.applications.create(user=ana.user)
    cup = {"league": course.slug, "name": "Cup", "format": "round_robin", "starts_at": in_days(0.5)}
    assert teacher.send("post", "tournaments/", **cup).status_code == 201
    assert "Cup:" not in concerns(teacher, course)
    wait(days=1, down=True)
    for text in ("Applications to Algorithms that wait for an answer: 1.", "Cup:"):
        assert text in concerns(teacher, course)
        assert text not in concerns(assistant, course)
    page.applications.update(state=application.State.APPROVED)
    assert "Applications" not in concerns(teacher, course)
