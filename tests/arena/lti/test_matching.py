"""A row that was imported goes to a course's student only by a proof of their own, or by the staff's word."""

from dataclasses import replace

import pytest
from django.test import Client

from arena.grades.models import Mark
from arena.lti.models import CourseMember
from tests.arena.conftest import Person
from tests.arena.grades.terms import add_marks_column, give_mark, marks_in, send_class_list, send_marks
from tests.arena.helpers.browsing import press
from tests.arena.helpers.launches import answer, connect, exchange, launch, link
from tests.learning_platform import Participant

CLASS_LIST = "ID,Name,E-mail\n1,Luka Car,luka@faculty.example\n2,Mila Ana Kos,\n3,,\n4,Ivo Lukić,\n"
LUKA = Participant("Luka Car", email="luka@faculty.example", student_id="1")


@pytest.fixture
def page(platform, teacher, course):
    """The list is imported, Luka has a published mark, and the course is connected."""
    send_class_list(teacher, course, CLASS_LIST)
    give_mark(teacher, add_marks_column(teacher, course, published=True), "Luka Car", 9, "For Luka alone")
    connect(platform, teacher, course)
    return f"/leagues/{course.slug}/platform/"


def ids_by_subject():
    return dict(CourseMember.objects.filter(role="player").values_list("subject", "student__student_id"))


def choose(teacher, page, **rows):
    members = dict(CourseMember.objects.values_list("subject", "pk"))
    chosen = {f"member-{members[subject]}": row for subject, row in rows.items()}
    return teacher.browser.post(page, {"act": "match", **chosen}, follow=True)


@pytest.mark.parametrize("is_list_read", [False, True])
def test_a_copied_name_address_and_id_take_no_row(platform, course, worker, page, is_list_read):
    platform.people["copier"], browser = LUKA, Client()
    if is_list_read:
        exchange(worker)
    arrived = answer(browser, launch(platform, browser, "copier"), act="make", username="copier")
    exchange(worker)
    assert arrived.wsgi_request.path == f"/leagues/{course.slug}/course/"
    assert "For Luka alone" not in arrived.text
    assert [each.member for each in course.roster.all()] == [None] * 4
    assert platform.gradebook() == {}


def test_one_press_matches_the_students_who_fit_one_row_that_nobody_else_fits(
    platform, teacher, course, worker, page
):
    platform.people |= {
        "l": LUKA,
        "m": Participant("Mila Kos", student_id="2"),
        "n": Participant("Nina Bor", student_id="3"),
        "i": Participant("Ivo Lukić", student_id="40"),
        "new": Participant("Vera Zec", student_id="5"),
    }
    link(platform, Person("mila"), "m")
    assert [each.suggested for each in teacher.browser.get(page).context["unmatched"]] == [None]
    exchange(worker)
    assert "wait to be matched" in teacher.browser.get(f"/leagues/{course.slug}/manage/").text
    question = press(teacher.browser, teacher.browser.get(page), "Match them")
    press(teacher.browser, question, "Match them")
    exchange(worker)
    assert ids_by_subject() == {"l": "1", "m": "2", "n": "3", "i": None, "new": "5"}
    assert course.roster.get(student_id="2").member == "mila"
    assert platform.gradebook() == {"Report": {"l": 9}}

    choose(teacher, page, i=course.roster.get(student_id="4").pk)
    assert (ids_by_subject()["i"], course.roster.count()) == ("4", 5)
    assert not CourseMember.objects.exclude(claimed_details={}).exists()
    assert "wait to be matched" not in teacher.browser.get(f"/leagues/{course.slug}/manage/").text


def test_of_two_who_fit_a_row_the_staff_choose_one_and_the_other_gets_their_own(
    platform, teacher, course, worker, page
):
    platform.people |= {"copier": LUKA, "l": Participant("Luka Car")}
    link(platform, Person("copier"), "copier")
    give_mark(teacher, course.gradebook_columns.get(), "copier", 2)
    exchange(worker)
    assert [each.suggested for each in teacher.browser.get(page).context["unmatched"]] == [None, None]
    row = course.roster.get(student_id="1")
    assert "more than one" in choose(teacher, page, copier=row.pk, l=row.pk).text
    assert "has changed" in choose(teacher, page, l=course.roster.get(student_id="2").pk).text
    assert ids_by_subject() == {"copier": None, "l": None}

    choose(teacher, page, l=row.pk)
    assert "has changed" in choose(teacher, page, copier=row.pk).text
    choose(teacher, page, copier="new")
    exchange(worker)
    assert ids_by_subject() == {"copier": "", "l": "1"}
    assert platform.gradebook() == {"Report": {"l": 9, "copier": 2}}


def test_a_personal_link_matches_a_student_without_the_staff(platform, teacher, course, worker, page):
    platform.people["l"], luka = LUKA, Person("luka")
    link(platform, luka, "l")
    luka.browser.post(course.roster.get(student_id="1").invitation_path)
    assert teacher.browser.get(page).context["unmatched"] == []
    exchange(worker)
    assert (platform.gradebook(), course.roster.count()) == ({"Report": {"l": 9}}, 4)


def test_the_row_of_a_deleted_account_waits_for_the_staff_too(platform, teacher, course, page):
    row, old = course.roster.get(student_id="1"), Person("luka")
    old.browser.post(row.invitation_path)
    old.browser.post("/accounts/delete/", {"proof": "luka"})
    platform.people["l"] = LUKA
    link(platform, Person("luka2"), "l")
    assert course.roster.get(pk=row.pk).member is None
    choose(teacher, page, l=row.pk)
    assert marks_in(teacher, course.gradebook_columns.get())["Luka Car"]["member"] == "luka2"


def change_row(teacher, row, act):
    return teacher.browser.post(f"/leagues/{row.league.slug}/roster/{row.pk}/", {"act": act})


def test_a_new_link_undoes_a_wrong_match(platform, teacher, course, worker, wait, page):
    wrong, row = Person("wrong"), course.roster.get(student_id="1")
    platform.people |= {"w": Participant("Luka Car", email="other@faculty.example"), "l": LUKA}
    link(platform, wrong, "w")
    exchange(worker)
    choose(teacher, page, w=row.pk)
    teacher.browser.post(page, {"act": "update"})
    exchange(worker)
    assert platform.gradebook() == {"Report": {"w": 9}}

    class_list = teacher.browser.get(f"/leagues/{course.slug}/roster/")
    question = press(teacher.browser, class_list, "New link", nth=list(course.roster.all()).index(row))
    assert "is undone" in question.text
    change_row(teacher, row, "renew")
    wait(seconds=2)
    exchange(worker)
    assert platform.gradebook() == {"Report": {}}
    assert "For Luka alone" not in launch(platform, wrong.browser, "w").text
    assert course.roster.filter(pk=row.pk, email=LUKA.email, user=None).exists()

    spare = CourseMember.objects.get(subject="l").student  # the course added it while Luka's was taken
    change_row(teacher, spare, "remove")
    change_row(teacher, spare, "erase")
    teacher.browser.post(page, {"act": "update"})
    exchange(worker)
    choose(teacher, page, l=row.pk, w="new")
    exchange(worker)
    assert platform.gradebook() == {"Report": {"l": 9}}


def test_a_match_that_was_undone_is_not_suggested_again(platform, teacher, course, worker, page):
    platform.people["copier"], row = LUKA, course.roster.get(student_id="1")
    exchange(worker)
    choose(teacher, page, copier=row.pk)
    change_row(teacher, row, "renew")
    exchange(worker)
    assert [each.suggested for each in teacher.browser.get(page).context["unmatched"]] == [None]
    choose(teacher, page, copier=row.pk)
    assert ids_by_subject() == {"copier": "1"}


def test_a_new_link_takes_a_row_from_whoever_used_the_old_one(platform, teacher, course, page):
    platform.people["v"], vera = Participant("Vera Zec"), Person("vera")
    row = course.roster.get(student_id="1")
    vera.browser.post(row.invitation_path)
    link(platform, vera, "v")
    change_row(teacher, row, "renew")
    assert "For Luka alone" not in launch(platform, vera.browser, "v").text
    assert course.roster.get(pk=row.pk).name == "Luka Car"
    assert course.roster.get(user=vera.user).name == "Vera Zec"


def test_a_wrong_match_does_not_merge_two_students_rows(platform, teacher, course, worker, page):
    platform.people["i"], ivo = Participant("Ivo Lukić", student_id="1"), Person("ivo")
    ivo.browser.post(course.roster.get(student_id="4").invitation_path)
    exchange(worker)
    choose(teacher, page, i=course.roster.get(student_id="1").pk)
    assert ids_by_subject() == {"i": "1"}
    assert "For Luka alone" not in link(platform, ivo, "i").text
    assert ids_by_subject() == {"i": "4"}
    assert marks_in(teacher, course.gradebook_columns.get())["Luka Car"]["points"] == 9


def test_what_was_claimed_is_forgotten_when_a_student_leaves_the_course(platform, teacher, worker, page):
    platform.people["l"] = LUKA
    exchange(worker)
    assert CourseMember.objects.get(subject="l").claimed_details["email"] == LUKA.email
    del platform.people["l"]
    teacher.browser.post(page, {"act": "update"})
    exchange(worker)
    assert CourseMember.objects.get(subject="l").claimed_details == {}


def test_a_later_import_does_not_choose_between_two_who_claim_one_address(platform, teacher, course, worker):
    connect(platform, teacher, course)
    platform.people |= dict.fromkeys(["l", "copier"], Participant("Luka Car", email=LUKA.email))
    exchange(worker)
    assert "several students" in send_class_list(teacher, course, CLASS_LIST).text
    copiers_row = CourseMember.objects.get(subject="copier").student_id
    teacher.browser.post(f"/leagues/{course.slug}/roster/{copiers_row}/", {"act": "remove"})
    assert send_class_list(teacher, course, CLASS_LIST).status_code == 200
    assert ids_by_subject() == {"l": "1", "copier": ""}


@pytest.fixture
def read_course(platform, teacher, course, worker):
    """Connects the course before any import, and has its list read with these people in this order."""
    connect(platform, teacher, course)

    def read(**people):
        platform.people |= people
        teacher.send("post", f"leagues/{course.slug}/platform/")
        exchange(worker)

    return read


def marks_by_subject():
    points = dict(Mark.objects.values_list("student", "points"))
    return {each.subject: points[each.student_id] for each in CourseMember.objects.filter(student__in=points)}


def test_an_id_that_two_claim_gives_neither_a_mark_until_one_has_corrected_it(teacher, course, read_course):
    column = add_marks_column(teacher, course)
    read_course(copier=Participant("Ivo Lukić", student_id="1"), l=LUKA)
    assert "Several students match" in send_marks(teacher, column, "ID,Mark\n1,9\n").text
    read_course(copier=Participant("Ivo Lukić", student_id="4"))
    read_course(l=Participant("Luka Car", student_id="5"))
    send_marks(teacher, column, "ID,Mark\n1,9\n4,2\n")
    assert marks_by_subject() == {"l": 9, "copier": 2}


@pytest.mark.parametrize("lukas_id", ["", "1"])
@pytest.mark.parametrize("copiers_line", ["", "4,Ivo Lukić\n"])
def test_a_later_import_takes_a_claimed_id_from_someone_of_another_name(
    teacher, course, read_course, lukas_id, copiers_line
):
    people = {"copier": Participant("Ivo Lukić", student_id="1"), "l": replace(LUKA, student_id=lukas_id)}
    read_course(**people)
    send_class_list(teacher, course, f"ID,Name\n1,Luka Car\n{copiers_line}", accept_corrections=True)
    read_course()
    assert ids_by_subject() == {"l": "1", "copier": copiers_line[:1]}
    send_marks(teacher, add_marks_column(teacher, course), "ID,Mark\n1,9\n")
    assert marks_by_subject() == {"l": 9}


@pytest.mark.parametrize("lukas_id", ["", "1"])
def test_a_later_import_does_not_choose_a_student_who_has_copied_a_name_too(
    teacher, course, read_course, lukas_id
):
    read_course(
        copier=Participant("Luka Car", student_id="1"), l=Participant("Luka Car", student_id=lukas_id)
    )
    luka = "ID,Name\n1,Luka Car\n"
    assert "several students" in send_class_list(teacher, course, luka, accept_corrections=True).text
    for act in ("remove", "erase"):
        change_row(teacher, CourseMember.objects.get(subject="copier").student, act)
    assert send_class_list(teacher, course, luka).status_code == 200
    read_course()
    assert ids_by_subject() == {"l": "1", "copier": ""}


def test_a_claimed_id_and_address_do_not_vouch_for_each_other(teacher, course, read_course):
    read_course(copier=replace(LUKA, name="Ivo Lukić"))
    luka = f"ID,Name,E-mail\n1,Luka Car,{LUKA.email}\n"
    assert "would turn Ivo Lukić" in send_class_list(teacher, course, luka).text


@pytest.mark.parametrize("is_imported_first", [False, True])
def test_an_imported_address_stays_its_students_whatever_the_platform_says(
    teacher, course, read_course, is_imported_first
):
    office = f"ID,Name,E-mail\n,Luka Car,{LUKA.email}\n4,Ivo Lukić,\n"
    ivo = Participant("Ivo Lukić", email="ivo@home.example", student_id="4")
    if is_imported_first:
        assert send_class_list(teacher, course, office).status_code == 200
    read_course(l=LUKA, copier=ivo)
    if is_imported_first:
        rows = dict(course.roster.values_list("family_name", "pk"))
        choose(teacher, f"/leagues/{course.slug}/platform/", l=rows["Car"], copier=rows["Lukić"])
    else:
        assert send_class_list(teacher, course, office).status_code == 200
    read_course(l=replace(LUKA, email="luka@home.example"), copier=replace(ivo, email=LUKA.email.upper()))
    send_marks(teacher, add_marks_column(teacher, course), f"E-mail,Mark\n{LUKA.email},9\n")
    assert marks_by_subject() == {"l": 9}
    read_course(copier=replace(ivo, email="ivo@work.example"))
    assert [each.email for each in course.roster.all()] == [LUKA.email, "ivo@work.example"]


def test_an_imported_id_does_not_vouch_for_a_claimed_address(teacher, course, read_course):
    ivo, luka = Participant("Ivo Lukić", student_id="4"), f"Name,E-mail\nLuka Car,{LUKA.email}\n"
    read_course(l=replace(LUKA, email=""), copier=ivo)
    send_class_list(teacher, course, "ID,Name\n1,Luka Car\n4,Ivo Lukić\n")
    read_course(copier=replace(ivo, name="Luka Car", email=LUKA.email))
    assert "several students" in send_class_list(teacher, course, luka).text
    read_course(copier=replace(ivo, email=LUKA.email))
    send_class_list(teacher, course, luka)
    assert [(each.name, each.student_id) for each in course.roster.all()] == [
        ("Luka Car", "1"),
        ("Ivo Lukić", "4"),
    ]
    assert course.roster.get(student_id="1").email == LUKA.email
