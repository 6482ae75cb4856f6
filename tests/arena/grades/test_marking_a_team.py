"""The marks page's tick for a whole team, by keyboard in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.arena.grades.terms import add_marks_column, give_mark
from tests.end_to_end.conftest import page  # noqa: F401


@pytest.fixture
def column(teacher, ana, boris, course, hand_in):
    boris.send("post", "bots/join/", invitation=hand_in(ana, "ours").bot.team_invitation)
    column = add_marks_column(teacher, course)
    give_mark(teacher, column, "boris", 3, "Wrote the report")
    return column


@pytest.mark.slow
def test_a_team_gets_what_is_typed_and_keeps_the_rest(live_server, teacher, column, page):  # noqa: F811
    cookies = teacher.browser.cookies.items()
    page.context.add_cookies(
        [{"name": name, "value": c.value, "url": live_server.url} for name, c in cookies]
    )
    page.goto(live_server.url + column.marks_path)
    page.get_by_label("whole team").press("Space")
    page.reload()
    expect(page.get_by_label("whole team")).to_be_checked()
    page.get_by_label("Mark: ana").focus()
    page.keyboard.type("7,5\n")
    expect(page.locator(".outcome")).to_have_text(["Saved for the whole team."] * 2)
    expect(page.get_by_label("Mark: boris")).to_have_value("7.5")
    page.reload()
    assert [each.input_value() for each in page.locator("#marks input").all()] == [
        "7.5",
        "",
        "7.5",
        "Wrote the report",
    ]
