import csv
import io

import openpyxl
import pytest

from arena.bots.models import Version
from arena.leagues.models import Notice
from arena.matches.models import Match
from tablic.house import house_program
from tests.arena.grades.terms import grade, in_days, send_class_list, set_milestone
from tests.arena.helpers.results import claimed, finish
from tests.arena.helpers.steps import advance_closing_runs, settle_columns
from tests.arena.tournaments.cups import Cup

API = "leagues/algorithms/"
LIST = (
    "Student,ID,SIS User ID,SIS Login ID,Section\n"
    '"Ilić, Ana",41,0007,Ana@example.org,A\n'
    '"Zec, =Vera",42,2023/0142,vera@example.org,B\n'
)


@pytest.fixture
def graded(teacher, ana, course, hand_in, wait):
    send_class_list(teacher, course, LIST)
    ana.browser.post(course.roster.first().invitation_path)
    set_milestone(teacher, course, name="First", points=7.5)
    set_milestone(teacher, course, name="Second", due_at=in_days(9))
    hand_in(ana, "strong")
    wait(days=1)
    grade()


def exported(teacher, shape, query=""):
    content = teacher.api.get(f"/api/v1/{API}gradebook/{shape}/{query}").content
    return [",".join(row) for row in csv.reader(io.StringIO(content.decode("utf-8-sig")))]


def points(teacher):
    rows = teacher.send("get", f"{API}gradebook/").json()["results"]
    return {row["member"]: [cell["points"] for cell in row["grades"]] for row in rows}


def test_each_export_has_its_shape(teacher, graded):
    assert exported(teacher, "csv") == [
        "student id,name,email,group,member,First,Second,total",
        "0007,Ana Ilić,Ana@example.org,A,ana,7.5,,7.5",
        "2023/0142,'=Vera Zec,vera@example.org,B,,0,,0",
        ",,,,boris,0,,0",
    ]
    assert exported(teacher, "moodle", "?group=A") == [
        "First name,Last name,ID number,Email address,Username,First,Second",
        "Ana,Ilić,0007,Ana@example.org,Ana@example.org,7.5,",
    ]
    assert exported(teacher, "canvas") == [
        "Student,ID,SIS User ID,SIS Login ID,Section,First,Second",
        "Points Possible,,,,,7.5,10",
        "Ilić, Ana,41,0007,Ana@example.org,A,7.5,",
        "Zec, =Vera,42,2023/0142,vera@example.org,B,0,",
    ]
    sheet = openpyxl.load_workbook(
        io.BytesIO(teacher.api.get(f"/api/v1/{API}gradebook/xlsx/").content)
    ).active
    assert [cell.value for cell in sheet[2]] == [
        "0007",
        "Ana Ilić",
        "Ana@example.org",
        "A",
        "ana",
        7.5,
        None,
        7.5,
    ]
    assert (sheet["B3"].value, sheet["B3"].data_type) == ("=Vera Zec", "s")


def test_places_give_points_once_public_and_change_only_when_counted_again(
    teacher, ana, boris, course, hand_in
):
    model, first, second = (hand_in(person, "bot").bot for person in (teacher, ana, boris))
    teacher.browser.post(f"/bots/{model.pk}/reference/", {"reference": "yes"})
    cup = Cup(teacher, [model, first, second], league=course.slug, hidden=True)
    terms = {"name": "Final", "tournament": cup.id, "by_place": [10], "for_playing": 2}
    column = teacher.send("post", f"{API}gradebook-columns/", **terms).json()["id"]
    cup.play_on()
    settle_columns()
    assert points(teacher) == {"ana": [None], "boris": [None]}
    cup.act("reveal", everything=True)
    settle_columns()
    assert points(teacher) == {"ana": [10], "boris": [2]}
    assert dict(cup.row.entries.values_list("bot", "rank")) == {model.pk: None, first.pk: 1, second.pk: 2}

    cup.act(f"entries/{first.pk}/disqualify")
    settle_columns()
    assert points(teacher) == {"ana": [10], "boris": [2]}
    teacher.send("post", f"{API}gradebook-columns/{column}/recount/")
    assert points(teacher) == {"ana": [0], "boris": [10]}
    assert Notice.objects.filter(title="Final").count() == 2


def test_a_closing_run_gives_points_and_leaves_a_reference_out(teacher, ana, course, hand_in):
    hand_in(ana, "mine")
    teacher.browser.post(f"/bots/{hand_in(teacher, 'model').bot_id}/reference/", {"reference": "yes"})
    teacher.send("patch", API, uploads_frozen=True)
    run = teacher.send("post", f"{API}closing-runs/", games=16).json()["id"]
    teacher.send(
        "post", f"{API}gradebook-columns/", name="Run", closing_run=run, by_place=[5], per_house_bot=1
    )
    while match := Match.objects.filter(status="queued").first():
        finish(claimed(match), 8 if match.participants.filter(bot__name="random").exists() else 0)
        advance_closing_runs()
    settle_columns()
    assert points(teacher) == {"ana": [6], "boris": [0]}
    assert "model" not in teacher.api.get(f"/api/v1/{API}closing-runs/{run}/csv/").text


def test_a_copied_house_bot_is_refused_by_default_and_marked_where_it_is_allowed(
    teacher, ana, boris, course, worker, hand_in, wait
):
    careful = house_program("careful").files["bot.py"]
    refused = worker.ready(ana, careful, league=course.slug).versions.get()
    assert (refused.status, refused.copy_of) == ("rejected", "careful")
    set_milestone(teacher, course)
    Version.objects.filter(pk=hand_in(boris, "strong").pk).update(copy_of="expert")
    wait(days=1)
    grade()
    assert "copy of expert" in teacher.browser.get("/leagues/algorithms/gradebook/").text


def test_a_listed_student_who_is_on_the_staff_is_named_as_left_out(course, teacher, assistant):
    send_class_list(teacher, course, "Student id,Name\n7,Mila Demonstrator\n")
    page = f"/leagues/{course.slug}/gradebook/"
    assert "listed-staff" not in teacher.browser.get(page).text
    course.roster.update(user=assistant.user)
    assert "Mila Demonstrator" in teacher.browser.get(page).text.partition('id="listed-staff"')[2]
