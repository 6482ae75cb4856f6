"""A course inside a learning platform of another origin, in Chromium, on the real site and worker."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from bots_sandbox.program import zip_files
from tests.bots import FIRST_OPTION
from tests.end_to_end.browsing import download, fits_the_screen, follow, sign_up, upload
from tests.end_to_end.running import wait_for
from tests.learning_platform import INSTRUCTOR, LearningPlatform, Participant

QUIET_LADDERS = """
from arena.ladder.starting import start_ladder
start_ladder(League.objects.get(slug="algoritmi"))
Ladder.objects.update(rests_until="2999-01-01T00:00Z", rests_at_revision=10**12)
"""


def open_activity(page, platform, user, activity):
    """Opens an activity in the platform's frame, and returns the window that it leads to."""
    page.goto(f"{platform.url}/course?{urlencode({'user': user, 'activity': activity})}")
    with page.context.expect_page() as opened:
        page.frame_locator("iframe").get_by_role("link", name="Open in a new window").click()
    return opened.value


def cells_of(page, name):
    page.reload()
    row = page.locator("#gradebook tbody tr", has_text=name)
    return [" ".join(cell.split()) for cell in row.locator("td").all_inner_texts()]


def test_a_grade_and_a_mark_reach_the_platforms_gradebook_across_an_outage(quiet_site, page):
    site = quiet_site(ladder=False).up()
    page.goto(next(word for word in site.output.split() if "/setup/" in word))
    sign_up(page, "profesorka")
    page.goto(f"{site.url}/leagues/new/")
    page.get_by_label("Name", exact=True).fill("Algoritmi")
    page.get_by_label("Points that end a game").fill("1")
    page.locator("main form button").last.click()
    league = f"{site.url}/leagues/algoritmi/"
    site.shell(QUIET_LADDERS)
    page.goto(f"{league}milestones/new/")
    for label, value in {"Name": "First bot", "Deadline": "2099-01-01T12:00"}.items():
        page.get_by_label(label).fill(value)
    page.locator("#id_games").fill("2")
    page.locator("#id_win_share").fill("0")  # any working bot passes, whatever the deals
    follow(page.get_by_role("button", name="Save"))
    milestone = page.url

    with LearningPlatform() as platform:
        platform.people = {
            "1": Participant("Mira Predavač", (INSTRUCTOR,)),
            "2": Participant("Ana Ilić", student_id="0007"),
            "3": Participant("Boris Jović", student_id="0008"),
        }
        page.goto(f"{site.url}/admin/")
        page.get_by_role("link", name="Learning platforms").click()
        page.get_by_role("button", name="Make the address").click()
        page.goto(f"{platform.url}/admin?{urlencode({'address': page.locator('#address').inner_text()})}")
        expect(page.locator("output")).to_have_text("org.imsglobal.lti.close")

        window = open_activity(page, platform, "1", "add")
        window.get_by_role("button", name="Link the account profesorka").click()
        window.get_by_role("listitem").filter(has_text="First bot").get_by_role("button").click()
        expect(page.locator("output")).to_have_text("activity added")

        ana = open_activity(page.context.browser.new_context().new_page(), platform, "2", 0)
        ana.get_by_label("Choose a username").fill("anči")
        ana.get_by_role("button", name="Make an account").click()
        expect(ana).to_have_url(milestone)
        ana.goto(f"{site.url}/bots/upload/?league=algoritmi")
        ana.get_by_label("Name", exact=True).fill("prvi")
        work = zip_files({"bot.py": FIRST_OPTION.encode(), "izvestaj.pdf": b"%PDF-1.4 a report"})
        upload(ana, {"name": "rad.zip", "mimeType": "application/zip", "buffer": work})
        page.goto(f"{league}gradebook/")
        wait_for("the course's list", lambda: cells_of(page, "Boris"))

        platform.is_down = True
        site.shell("from django.utils import timezone as z; Milestone.objects.update(due_at=z.now())")
        wait_for("the failure", lambda: "answered 503" in cells_of(page, "Ana")[0])
        page.get_by_text("Add a column of marks").click()
        page.locator("#marks_name").fill("Report")
        page.get_by_label("Full marks").fill("20")
        follow(page.get_by_role("button", name="Add the column"))
        assert download(page, "izvestaj.pdf")["buffer"] == b"%PDF-1.4 a report"
        other_tab = window
        other_tab.goto(page.url)
        page.get_by_label("Mark: Ana").focus()
        page.keyboard.type("17,5")
        page.keyboard.press("Tab")
        page.keyboard.type("Well argued\n")
        page.get_by_label("Mark: Boris").focus()
        page.keyboard.type("4\n")
        expect(page.locator(".outcome")).to_have_text(["Saved.", "Saved."])
        assert fits_the_screen(page)
        other_tab.get_by_label("Mark: Boris").focus()
        other_tab.keyboard.type("6\n")
        expect(other_tab.locator(".outcome").last).to_contain_text("has set the mark of Boris Jović to 4")
        other_tab.get_by_role("button", name="Replace it with mine").click()
        expect(other_tab.locator(".outcome").last).to_have_text("Saved.")
        # Each failure has doubled the pause before the next try, which by now can be minutes.
        site.shell("from arena.lti.models import Course; Course.objects.update(failures=0)")
        for _page in ("the marks", "the question"):
            follow(page.get_by_role("button", name="Publish the marks"))
        page.get_by_role("link", name="Gradebook").click()
        assert platform.gradebook() == {"First bot": {}}

        platform.is_down = False
        expected = {"First bot": {"2": 10, "3": 0}, "Report": {"2": 17.5, "3": 6}}
        wait_for("the grades", lambda: platform.gradebook() == expected)
        arrived = ["10 passed arrived", "17.5 arrived", "27.5"]
        wait_for("their arrival to show", lambda: cells_of(page, "Ana") == arrived)
        ana.goto(f"{league}course/")
        expect(ana.locator("tbody tr").last).to_have_text("Report Well argued 17.5 / 20")
