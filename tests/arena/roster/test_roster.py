"""Importing a class list, and linking its rows to accounts."""

import csv
import io

from allauth.socialaccount.models import SocialAccount
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from arena.roster.invitations import send_links
from tests.arena.accounts.test_mail import ADDRESS, give_address, inbox, link_in  # noqa: F401
from tests.arena.conftest import Person
from tests.arena.grades.terms import send_class_list
from tests.arena.helpers.browsing import press

LIST = f"Index,Name,E-mail,Group\n0007,Ana Ilić,{ADDRESS},A\n2023/0142,Vera Jović,vera@example.test,B\n"


def roster(teacher, league):
    return teacher.send("get", f"leagues/{league.slug}/roster/").json()["results"]


def names(answer, key):
    return [row["name"] for row in answer.json()[key]]


def test_importing_again_updates_and_removes_nobody_unasked(teacher, course):
    assert names(send_class_list(teacher, course, LIST, dry_run=True), "added") == ["Ana Ilić", "Vera Jović"]
    assert roster(teacher, course) == []
    send_class_list(teacher, course, LIST)
    link = roster(teacher, course)[0]["invitation"]
    second = "Index,Name\n0007,Ana Ilić Babić\n9,Zoran Zec\n"
    answer = send_class_list(teacher, course, second)
    assert [names(answer, key) for key in ("added", "changed", "absent")] == [
        ["Zoran Zec"],
        ["Ana Ilić Babić"],
        ["Vera Jović"],
    ]
    assert roster(teacher, course)[0] == {
        "student_id": "0007",
        "name": "Ana Ilić Babić",
        "email": ADDRESS,
        "group": "A",
        "member": None,
        "invitation": link,
    }
    assert len(roster(teacher, course)) == 3
    send_class_list(teacher, course, second, remove_absent=True)
    assert [row["student_id"] for row in roster(teacher, course)] == ["0007", "9"]


def test_a_bad_file_changes_nothing(teacher, course):
    answer = send_class_list(teacher, course, LIST + "0007,Ana Again,,A\n")
    assert (answer.status_code, "Row 4" in answer.text, roster(teacher, course)) == (400, True, [])


def test_the_preview_lets_the_organiser_name_the_columns(teacher, course):
    file = SimpleUploadedFile("class.csv", "0007;Ilić Ana\n0008;Jović Vera\n".encode())
    preview = teacher.browser.post("/leagues/algorithms/roster/", {"file": file}, follow=True)
    assert "no headings were found" in preview.text
    corrected = teacher.browser.get(preview.wsgi_request.path, {"column": ["student_id", "family_first"]})
    assert roster(teacher, course) == []
    press(teacher.browser, corrected, "Import")
    assert [(row["student_id"], row["name"]) for row in roster(teacher, course)] == [
        ("0007", "Ana Ilić"),
        ("0008", "Vera Jović"),
    ]
    assert "That preview has expired" in teacher.browser.get(preview.wsgi_request.path, follow=True).text


def test_a_personal_link_works_for_one_account(teacher, course, boris):
    send_class_list(teacher, course, LIST)
    sheet = teacher.browser.get("/leagues/algorithms/roster/links.csv").content.decode("utf-8-sig")
    link, vera = list(csv.DictReader(io.StringIO(sheet)))[1]["link"], Person("vera")
    assert "Vera Jović" in vera.browser.post(link, follow=True).text
    assert "Another account has used this link" in boris.browser.post(link, follow=True).text
    assert [row["member"] for row in roster(teacher, course)] == [None, "vera"]
    absent = teacher.browser.get("/leagues/algorithms/roster/?absent=on").text
    assert ("Ana Ilić" in absent, "Vera Jović" in absent) == (True, False)

    teacher.browser.post(f"/leagues/algorithms/roster/{course.roster.last().pk}/", {"act": "renew"})
    assert "not valid" in vera.browser.get(link).text
    assert [row["member"] for row in roster(teacher, course)] == [None, None]


def test_links_are_mailed_once_and_a_confirmed_address_links_itself(teacher, course, ana, inbox):  # noqa: F811
    send_class_list(teacher, course, LIST)
    give_address(ana)
    assert roster(teacher, course)[0]["member"] is None
    ana.browser.post(link_in(inbox[0]))
    assert roster(teacher, course)[0]["member"] == "ana"

    teacher.browser.post("/leagues/algorithms/roster/act/", {"act": "mail"})
    send_links()
    send_links()
    assert [(each["To"], link_in(each)) for each in inbox[1:]] == [
        ("vera@example.test", course.roster.last().invitation_path)
    ]


def test_single_sign_on_links_a_row_only_by_a_verified_address(teacher, course, ana, boris):
    told = {ana: {"email": ADDRESS.upper(), "email_verified": True}, boris: {"email": "vera@example.test"}}
    for person, claims in told.items():
        SocialAccount.objects.create(
            user=person.user, provider="sso", uid=person.user.pk, extra_data={"userinfo": claims}
        )
    send_class_list(teacher, course, LIST)
    assert [row["member"] for row in roster(teacher, course)] == ["ana", None]


def test_a_closed_league_admits_only_its_list(teacher, course, ana, boris):
    send_class_list(teacher, course, LIST)
    ana.browser.post(course.roster.first().invitation_path)
    question = press(
        teacher.browser, teacher.browser.get("/leagues/algorithms/roster/"), "Close the league to them"
    )
    assert "boris" in question.text
    press(teacher.browser, question, "Close it")
    readers = (ana.browser, boris.browser, Client())
    assert [each.get("/leagues/algorithms/").status_code for each in readers] == [200, 404, 404]
    assert (
        "only for those on its class list"
        in boris.send("post", "leagues/join/", invitation=course.invitation).text
    )
    boris.browser.post(course.roster.last().invitation_path)
    assert boris.browser.get("/leagues/algorithms/").status_code == 200
