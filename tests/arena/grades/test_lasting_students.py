"""A student is one record for the whole term: imports, closing and deletion neither lose nor swap grades."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from arena.bots.models import Bot
from arena.roster.closing import close_to_others
from tests.arena.conftest import Person
from tests.arena.grades.terms import grade, in_days, route, send_class_list, set_milestone
from tests.arena.grades.test_gradebook import API, exported
from tests.arena.grades.test_milestones import told
from tests.arena.helpers.browsing import on_one_line, press
from tests.arena.roster.test_roster import roster
from tests.arena.tournaments.cups import Cup

ANA, VERA = "1,Ana Ilić,ana@example.org,A\n", "2,Vera Zec,vera@example.org,B\n"
HEAD = "ID,Name,E-mail,Group\n"
PAGE = "/leagues/algorithms/"


@pytest.fixture
def passed(teacher, ana, course, hand_in, wait):
    send_class_list(teacher, course, HEAD + ANA + VERA)
    ana.browser.post(course.roster.first().invitation_path)
    set_milestone(teacher, course, name="First")
    hand_in(ana, "strong")
    wait(days=1)
    grade()
    return roster(teacher, course)


def preview(teacher, content):
    file = SimpleUploadedFile("class.csv", content.encode() if isinstance(content, str) else content)
    return teacher.browser.post(f"{PAGE}roster/", {"file": file}, follow=True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEAD + "1,Vera Zec,vera@example.org,B\n2,Ana Ilić,ana@example.org,A\n", "only numbers the rows"),
        ("ID,Name\n1,Vera Zec\n2,Ana Ilić\n", "would turn Ana Ilić of the class list into Vera Zec"),
        (HEAD + "1,Ana Babić,babic@example.org,A\n", "would turn Ana Ilić"),
        ("ID,Name\n1,Ana Babić\n7,Ana Ilić\n", "would turn Ana Ilić"),
        ("ID,Name\n1,Marko Ilić\n", "would turn Ana Ilić of the class list into Marko Ilić"),
        ("ID,E-mail\n1,marko@example.org\n", "would turn Ana Ilić of the class list into 1, marko@"),
        ("ID,Name\n4711,Ana Ilić\n", "with another id or address"),
    ],
)
def test_a_file_that_would_swap_or_double_students_is_refused(teacher, course, passed, content, cause):
    answer = send_class_list(teacher, course, content)
    assert (answer.status_code, cause in answer.json()["detail"]) == (400, True)
    assert roster(teacher, course) == passed


@pytest.mark.parametrize(
    "content",
    [
        HEAD + ",Ana Ilić,ana@example.org,\n2,,,\n",
        "Name\nAna Ilić\nVera Zec\n",
        "E-mail,First name,Last name\nvera@example.org,Vera,\n",
    ],
)
def test_fewer_columns_and_blank_cells_erase_nothing(teacher, course, passed, content):
    assert send_class_list(teacher, course, content).json()["added"] == []
    assert roster(teacher, course) == passed


def test_erasing_and_correcting_happen_when_asked_for(teacher, course, passed):
    send_class_list(
        teacher, course, "ID,Name,Group\n4711,Ana Ilić,\n", erase_blank=True, accept_corrections=True
    )
    assert roster(teacher, course) == [passed[0] | {"student_id": "4711", "group": ""}, passed[1]]


def test_a_namesake_with_another_id_and_address_is_a_new_student(teacher, course, passed):
    assert (
        len(send_class_list(teacher, course, HEAD + "9,Ana Ilić,other@example.org,A\n").json()["added"]) == 1
    )


def test_the_preview_shows_old_and_new_values(teacher, course):
    send_class_list(teacher, course, HEAD + ANA)
    page = preview(teacher, HEAD + "1,Ana Ilić,ana@example.org,Evening\n")
    assert "<del><bdi>A</bdi></del> → <strong><bdi>Evening</bdi>" in on_one_line(page.text)
    changed = send_class_list(teacher, course, "ID,Group\n1,Evening\n", dry_run=True).json()["changed"]
    assert changed[0]["differences"] == [{"field": "group", "old": "A", "new": "Evening"}]


def test_the_lecturer_can_choose_another_code_page(teacher, course):
    page = preview(teacher, "ID,Name\n1,Petar Pešić\n2,Đorđe Čolić\n".encode("cp1250"))
    other = teacher.browser.get(page.wsgi_request.path, {"encoding": "cp1252"})
    press(teacher.browser, other, "Import")
    assert {row["name"] for row in roster(teacher, course)} == {"Petar Pešiæ", "Ðorðe Èoliæ"}


def test_a_western_list_that_is_too_short_to_tell_can_be_put_right_in_the_preview(teacher, course):
    page = preview(teacher, "ID,Name\n1,Ana Müller\n2,Eva Peña\n".encode("cp1252"))
    assert '<option value="cp1252"' in page.text
    press(teacher.browser, teacher.browser.get(page.wsgi_request.path, {"encoding": "cp1252"}), "Import")
    assert {row["name"] for row in roster(teacher, course)} == {"Ana Müller", "Eva Peña"}


@pytest.mark.parametrize("how", ["import", "button"])
def test_a_dropped_student_comes_back_as_the_same_record(teacher, course, passed, how):
    row = f"{PAGE}roster/{course.roster.first().pk}/"
    if how == "import":
        send_class_list(teacher, course, HEAD + VERA, remove_absent=True)
    else:
        teacher.browser.post(row, {"act": "remove"})
    assert (roster(teacher, course), len(exported(teacher, "moodle"))) == (passed[1:], 2)
    assert Client().get(passed[0]["invitation"]).status_code == 404
    if how == "import":
        send_class_list(teacher, course, HEAD + ANA + VERA)
    else:
        press(teacher.browser, teacher.browser.get(f"{PAGE}roster/?dropped=on"), "Put back")
    assert roster(teacher, course) == passed
    assert exported(teacher, "moodle")[1] == "Ana,Ilić,1,ana@example.org,10"


def test_only_a_dropped_student_can_be_erased(teacher, course, passed):
    row = f"{PAGE}roster/{course.roster.last().pk}/"
    counts = [
        (teacher.browser.post(row, {"act": act}), course.roster.count())[1]
        for act in ("erase", "remove", "erase")
    ]
    assert counts == [2, 2, 1]


def test_grades_stay_on_the_class_list_when_the_account_is_deleted(teacher, ana, course, passed):
    assert "with your real name and your grades" in ana.browser.get("/accounts/delete/").text
    ana.browser.post("/accounts/delete/", {"proof": "ana"})
    assert exported(teacher, "csv")[1] == "1,Ana Ilić,ana@example.org,A,,10,10"
    line = "Ana Ilić has deleted their account. Their grades stay on the class list."
    assert told(teacher) == [line] == [teacher.send("get", f"{API}log/").json()["results"][0]["text"]]

    again = Person("ana2")
    assert again.browser.post(passed[0]["invitation"]).status_code == 404
    again.browser.post(roster(teacher, course)[0]["invitation"])
    assert exported(teacher, "csv")[1] == "1,Ana Ilić,ana@example.org,A,ana2,10,10"


def test_a_removed_member_keeps_their_row_and_grades(teacher, ana, course, passed):
    teacher.send("delete", f"{API}members/{course.memberships.get(user=ana.user).pk}/")
    assert exported(teacher, "moodle")[1] == "Ana,Ilić,1,ana@example.org,10"
    assert ana.browser.post(passed[0]["invitation"]).status_code == 404
    ana.browser.post(roster(teacher, course)[0]["invitation"])
    assert course.memberships.filter(user=ana.user).exists()


@pytest.mark.parametrize("returns", ["before the deadline", "after it"])
def test_a_student_shut_out_by_closing_returns_to_all_as_before(teacher, ana, course, hand_in, wait, returns):
    send_class_list(teacher, course, HEAD + ANA)
    set_milestone(teacher, course, due_at=in_days(3))
    bot, resting = hand_in(ana, "strong").bot, hand_in(ana, "weak").bot
    ana.send("patch", f"bots/{resting.pk}/", retired=True)
    teacher.browser.post(f"{PAGE}roster/act/", {"act": "close"})
    assert Bot.objects.get(pk=bot.pk).retired
    if returns == "after it":
        wait(days=4)
        grade()
    ana.browser.post(course.roster.first().invitation_path)
    wait(days=4)
    grade()
    assert dict(course.bots.exclude(owner=None).values_list("name", "retired")) == {
        "strong": False,
        "weak": True,
    }
    assert exported(teacher, "moodle")[1] == "Ana,Ilić,1,ana@example.org,10"


def test_an_assistant_can_be_invited_into_a_closed_league(teacher, course):
    teacher.browser.post(f"{PAGE}roster/act/", {"act": "close"})
    press(teacher.browser, teacher.browser.get(f"{PAGE}members/"), "Invite an assistant")
    course.refresh_from_db()
    link, first, second = f"/assist/{course.assistant_invitation}/", Person("first"), Person("second")
    assert link in teacher.browser.get(f"{PAGE}members/").text
    assert [each.browser.post(link).status_code for each in (first, second)] == [302, 404]
    assert [each.browser.get(f"{PAGE}gradebook/").status_code for each in (first, second)] == [200, 404]


def test_columns_have_names_of_their_own_that_canvas_reads_as_meant(teacher, course, passed):
    for name in ("Final Score", "My Current Points", "Cup (2026)", "Cup [2026]", "Section"):
        set_milestone(teacher, course, name=name, due_at=in_days(5))
    assert exported(teacher, "canvas")[0].split(",")[5:] == [
        *("First", "Final-Score", "My Current-Points", "Cup [2026]", "Cup [2026] [2]", "Section [2]")
    ]
    cup = teacher.send(
        "post", "tournaments/", name="Cup", league=course.slug, format="swiss", starts_at=in_days(1)
    )
    columns = f"{API}gradebook-columns/"
    assert teacher.send("post", columns, name="first", tournament=cup.json()["id"]).status_code == 400
    assert teacher.send("post", columns, name="Cup", tournament=cup.json()["id"]).status_code == 201
    renamed = teacher.send("patch", f"{API}milestones/{course.milestones.first().pk}/", name="CUP")
    assert "a column of that name" in renamed.text


def test_every_row_for_moodle_has_the_key_that_the_page_names(teacher, course):
    send_class_list(
        teacher, course, "ID,Name,Username\n1,Ana Ilić,ai\n,Vera Zec,vz\n,Iva Rus,ir\n2,Mia Bek,\n"
    )
    page = teacher.browser.get(f"{PAGE}gradebook/")
    assert "match them by “Username”" in page.text
    assert [each.label for each in page.context["without_key"]] == ["Mia Bek"]
    assert [line.split(",")[4] for line in exported(teacher, "moodle")] == ["Username", "ai", "ir", "vz"]


def test_a_student_who_returns_with_a_new_account_keeps_her_place_and_her_extension(
    teacher, ana, boris, course, hand_in, wait
):
    send_class_list(teacher, course, HEAD + ANA)
    ana.browser.post(course.roster.get().invitation_path)
    milestone = set_milestone(teacher, course, name="First")
    cup = Cup(teacher, [hand_in(each, "weak").bot for each in (ana, boris)], league=course.slug)
    cup.play_on()
    wait(days=1)
    grade()
    ana.browser.post("/accounts/delete/", {"proof": "ana"})
    again = Person("ana2")
    again.join(course)
    teacher.send("post", route(milestone, "extend/"), member="ana2", until=in_days(1))
    hand_in(again, "strong")
    again.browser.post(course.roster.get().invitation_path)
    teacher.send("post", f"{API}gradebook-columns/", name="Cup", tournament=cup.id, by_place=[5, 3])
    wait(days=2)
    grade()
    assert [line.split(",")[-4:] for line in exported(teacher, "csv")[1:3]] == [
        ["ana2", "10", "5", "15"],
        ["boris", "0", "3", "3"],
    ]


def test_a_student_who_is_put_back_after_the_league_was_closed_is_in_again(teacher, ana, course, passed):
    send_class_list(teacher, course, HEAD + VERA, remove_absent=True)
    close_to_others(teacher.user, course)
    assert (ana.send("get", API).status_code, Bot.objects.get(name="strong").retired) == (404, True)
    send_class_list(teacher, course, HEAD + ANA + VERA)
    assert (ana.send("get", API).status_code, Bot.objects.get(name="strong").retired) == (200, False)
