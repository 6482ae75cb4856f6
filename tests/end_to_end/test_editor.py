import re

import pytest
from playwright.sync_api import expect

from tests.end_to_end.browsing import sign_up

SOURCE = "() => ace.edit('code').getValue()"


def type_at_line(page, line, text):
    page.evaluate("(line) => { ace.edit('code').gotoLine(line); ace.edit('code').focus() }", line)
    page.keyboard.press("End")
    page.keyboard.press("Enter")
    page.keyboard.insert_text(text)


@pytest.mark.slow
def test_a_newcomer_writes_mends_and_submits_a_bot_without_touching_a_file(quiet_site, page):
    site = quiet_site().up()
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(site.url)
    page.get_by_role("link", name="Write your first bot").click()
    sign_up(page, "Mileva")
    expect(page.locator("#code")).to_contain_text("def play")

    lines = page.evaluate(SOURCE).split("\n")
    before_return = next(number for number, line in enumerate(lines) if line.startswith("    return max"))
    type_at_line(page, before_return, "print(greeting, len(view.hand))")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator("#problem")).to_contain_text(f"bot.py, line {before_return + 1} NameError")
    expect(page.locator(".ace_gutter-cell.ace_error")).to_have_text(str(before_return + 1))

    page.get_by_role("button", name="New file").click()
    page.get_by_role("textbox", name="The file's name").fill("words.py")
    page.keyboard.press("Enter")
    page.keyboard.insert_text("greeting = 'Zdravo'")
    page.get_by_role("button", name="bot.py", exact=True).click()
    expect(page.get_by_text("Draft saved")).to_be_visible()

    page.route("**/save/", lambda route: route.fulfill(body="A hotel's sign-in page"))
    type_at_line(page, lines.index("") + 5, "from words import greeting")
    expect(page.get_by_text("No connection")).to_be_visible()
    page.reload()
    expect(page.locator("#code")).to_contain_text("from words import greeting")
    page.unroute("**/save/")
    expect(page.get_by_text("Draft saved")).to_be_visible()

    page.keyboard.press("Control+Enter")
    expect(page.locator("#verdict")).to_contain_text(re.compile("won|lost|draw"))
    page.locator(".prints li").nth(1).get_by_role("button").click()
    expect(page.locator(".prints [aria-current]")).to_contain_text("Zdravo 5")
    expect(page.locator(".board .near .card")).to_have_count(4)
    expect(page.locator(".ace_error")).to_have_count(0)
    page.set_viewport_size({"width": 1366, "height": 650})
    page.locator(".playing").evaluate("pane => pane.scrollTo(0, 0)")
    for part in (".felt", ".prints"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95)

    page.get_by_role("button", name="Submit…").click()
    page.get_by_label("Name", exact=True).fill("Prvenac")
    page.get_by_label("A note on this version").fill("It says hello")
    page.get_by_role("button", name="Submit", exact=True).dblclick()
    expect(page.get_by_text("95% interval")).to_be_visible()
    expect(page.get_by_text("It says hello")).to_be_visible()
    assert site.row("Prvenac")["games"] > 0
