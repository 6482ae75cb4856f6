"""A lecturer's term in Chromium, on the real site with its scheduler, worker and sandbox."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.bots import FIRST_OPTION
from tests.end_to_end.browsing import download, fits_the_screen, follow, sign_up, upload
from tests.end_to_end.running import wait_for

CLASS_LIST = """\
Algoritmi, školska 2026/27;;;

Broj indeksa;Prezime i ime;E-pošta;Grupa
0007;Ilić Ana;ana@example.test;A
2023/0142;Jović Boris;boris@example.test;A
2023/0150;Kostić Vera;vera@example.test;B
2023/0151;Lukić Goran;goran@example.test;B
2023/0152;Žarić Dunja;dunja@example.test;B
""".encode("cp1250")
# It never takes a card, so it loses every game to a bot that does, and half of them to itself.
NEVER_TAKES = """\
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps(request["options"][-(request["type"] == "play")]), flush=True)
"""
ENROL = """
import json
from arena.accounts.services import add_user, issue_token
from arena.roster.linking import link
tokens = {}
for row in Student.objects.filter(given_name__in=["Boris", "Vera", "Goran"]):
    link(row.invitation, user := add_user(row.given_name.lower()))
    tokens[user.username] = issue_token(user)[1]
League.objects.update(target=1)
Ladder.objects.update(rests_until="2999-01-01T00:00Z", rests_at_revision=10**12)
print(json.dumps(tokens))
"""
LET_DAYS_PASS = """
from datetime import timedelta
from django.db import transaction
from django.db.models import F
with transaction.atomic():
    for model in (Upload, Version, BotEvent, Milestone, Result, Attempt):
        times = [each.name for each in model._meta.fields if each.get_internal_type() == "DateTimeField"]
        model.objects.update(**{name: F(name) - timedelta(days=%s) for name in times})
"""


def typed_time(days):
    return (datetime.now(UTC) + timedelta(days=days)).strftime("%Y-%m-%dT%H:%M")


def set_milestone(page, name, days, **fields):
    page.get_by_role("link", name="Milestones").click()
    follow(page.get_by_role("link", name="Set a milestone"))
    page.get_by_label("Name").fill(name)
    page.get_by_label("Opponent").select_option(label="sparring")
    page.get_by_label("Deadline").fill(typed_time(days))
    page.get_by_label("Time zone").select_option("UTC")
    for field, value in {"games": 4, "win_share": 75, **fields}.items():
        page.locator(f"#id_{field}").fill(str(value))
    expect(page.locator("#forecast")).to_contain_text("Wins needed: 3 in 4")
    assert fits_the_screen(page)
    page.get_by_role("button", name="Save").click()


def test_a_lecturer_goes_from_the_class_list_to_the_gradebook(quiet_site, page):
    site = quiet_site(ladder=False).up()
    page.goto(next(word for word in site.output.split() if "/setup/" in word))
    sign_up(page, "profesorka")
    page.goto(f"{site.url}/leagues/new/")
    page.get_by_label("Name", exact=True).fill("Algoritmi")
    page.locator("main form button").last.click()
    league = f"{site.url}/leagues/algoritmi/"

    page.get_by_role("link", name="Class list").click()
    page.get_by_label("A CSV or xlsx file").set_input_files(
        {"name": "spisak.csv", "mimeType": "text/csv", "buffer": CLASS_LIST}
    )
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("table.grades tbody tr").last).to_contain_text("2023/0152 Dunja Žarić")
    page.get_by_role("button", name="Import").click()
    links = list(
        csv.DictReader(io.StringIO(download(page, "Download the sheet")["buffer"].decode("utf-8-sig")))
    )
    tokens = json.loads(site.shell(ENROL).splitlines()[-1])

    def hand_in(name, source):
        fields, headers = {"name": "mine", "league": "algoritmi"}, {"Authorization": f"Token {tokens[name]}"}
        sent = site.http.post(
            "/api/v1/bots/", headers=headers, data=fields, files={"file": ("bot.py", source)}
        )
        return sent.raise_for_status().json()

    page.goto(f"{site.url}/bots/upload/?league=algoritmi")
    page.get_by_label("Name", exact=True).fill("sparring")
    upload(page, {"name": "bot.py", "mimeType": "text/plain", "buffer": NEVER_TAKES.encode()})
    sparring = page.url.split("/")[4]
    wait_for(
        "its check", lambda: page.request.get(f"{site.url}/api/v1/bots/{sparring}/").json()["active_version"]
    )
    page.goto(f"{league}reference-bots/")
    page.get_by_role("button", name="Make it a reference").click()
    set_milestone(page, "First", 2, points=10, late_days=1, late_penalty=20)
    set_milestone(page, "Second", 10, points=25)
    page.get_by_role("link", name="Lukić").click()
    page.get_by_label("Their deadline").fill(typed_time(12))
    page.get_by_role("button", name="Set the deadline").click()
    expect(page.locator("#standing")).to_contain_text("The deadline is extended")

    ana = page.context.browser.new_page()
    ana.goto(links[0]["link"])
    ana.get_by_role("link", name="Make an account").click()
    sign_up(ana, "anči")
    ana.get_by_role("button", name="Join as anči").click()
    ana.goto(
        f"{site.url}/teams/{hand_in('boris', FIRST_OPTION)['team_invitation'].strip('/').split('/')[-1]}/"
    )
    ana.locator("main form button").click()
    hand_in("goran", NEVER_TAKES + "assert sys.stdin\n")
    site.shell(LET_DAYS_PASS % 2.5)
    hand_in("vera", FIRST_OPTION)
    site.shell(LET_DAYS_PASS % 8)
    hand_in("goran", FIRST_OPTION)
    site.shell(LET_DAYS_PASS % 3)
    milestones = f"{site.url}/api/v1/leagues/algoritmi/milestones/"
    wait_for(
        "the grades",
        lambda: all(each["graded_at"] for each in page.request.get(milestones).json()["results"]),
    )

    follow(page.get_by_role("link", name="Gradebook"))
    rows = page.locator("#gradebook tbody tr").all()
    assert [
        [" ".join(cell.split()) for cell in row.locator("th, td:not(.wide)").all_inner_texts()]
        for row in rows
    ] == [
        ["Ana Ilić 0007 · anči", "10 passed", "25 passed", "35"],
        ["Boris Jović 2023/0142 · boris", "10 passed", "25 passed", "35"],
        ["Vera Kostić 2023/0150 · vera", "8 1 day late", "25 passed", "33"],
        ["Goran Lukić 2023/0151 · goran", "0 failed", "25 passed", "25"],
        ["Dunja Žarić 2023/0152 · has not joined", "0 missing", "0 missing", "0"],
    ]
    assert fits_the_screen(page)
    assert download(page, "CSV")["buffer"].decode("utf-8-sig").splitlines() == [
        "student id,name,email,group,member,First,Second,total",
        "0007,Ana Ilić,ana@example.test,A,anči,10,25,35",
        "2023/0142,Boris Jović,boris@example.test,A,boris,10,25,35",
        "2023/0150,Vera Kostić,vera@example.test,B,vera,8,25,33",
        "2023/0151,Goran Lukić,goran@example.test,B,goran,0,25,25",
        "2023/0152,Dunja Žarić,dunja@example.test,B,,0,0,0",
    ]
    ana.goto(f"{league}course/")
    expect(ana.locator("tfoot")).to_contain_text("35 / 35")
    assert "Jović" not in ana.content()
