"""Marks that the staff type or import."""

import io
import zipfile

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.leagues.models import League, Notice
from arena.translation.phrases import say
from bots_sandbox.program import zip_files
from tests.arena.grades.terms import (
    add_marks_column,
    give_mark,
    grade,
    marks_in,
    marks_route,
    send_class_list,
    send_marks,
    set_milestone,
)
from tests.arena.helpers.browsing import press
from tests.bots import FIRST_OPTION

CLASS_LIST = (
    "ID,Name,E-mail\n0007,Ana Ilić,ana@faculty.example\n12,Vera Zec,vera@faculty.example\n13,Ivo Lukić,\n"
)


@pytest.fixture
def column(teacher, ana, course):
    """Ana is listed and has joined, Vera and Ivo are only listed, and Boris has only joined."""
    send_class_list(teacher, course, CLASS_LIST)
    ana.browser.post(course.roster.get(student_id="0007").invitation_path)
    return add_marks_column(teacher, course)


def points_in(reader, column):
    return {
        name: row["points"] for name, row in marks_in(reader, column).items() if row["points"] is not None
    }


def all_that_a_student_can_read(student, course):
    export = zipfile.ZipFile(io.BytesIO(student.browser.post("/accounts/export/").getvalue()))
    return student.browser.get(f"/leagues/{course.slug}/course/").text + "".join(
        export.read(name).decode() for name in export.namelist()
    )


def test_students_see_nothing_until_it_is_published_and_then_only_their_own(
    teacher, assistant, ana, course, column
):
    api = f"leagues/{course.slug}/"
    give_mark(assistant, column, "Ana Ilić", "7,125", "Clear <b>enough</b>")
    give_mark(assistant, column, "boris", 0, "Nothing came")
    seen = all_that_a_student_can_read(ana, course)
    assert not any(word in seen for word in ("Report", "7.125", "Clear"))
    assert "Report" not in teacher.send("get", f"{api}gradebook/moodle/").text
    assert "ana,7.125,7.125" in teacher.send("get", f"{api}gradebook/csv/").text
    assert assistant.send("patch", f"{api}gradebook-columns/{column.pk}/", published=True).status_code == 403

    asked = press(teacher.browser, teacher.browser.get(column.marks_path), "Publish the marks")
    assert "who get no zero: 2" in asked.text
    press(teacher.browser, asked, "Publish the marks")
    seen = all_that_a_student_can_read(ana, course)
    assert ("7.125" in seen, "Clear &lt;b&gt;enough" in seen, "Nothing came" in seen) == (True, True, False)
    assert teacher.send("get", f"{api}gradebook/moodle/").text.splitlines()[1:3] == [
        "Ana,Ilić,0007,ana@faculty.example,7.125",
        "Ivo,Lukić,13,,",
    ]
    give_mark(teacher, column, "Ana Ilić", "")
    assert [say(each.text) for each in Notice.objects.filter(user=ana.user)] == [
        "Your mark or its comment has changed.",
        "Your mark has been published.",
    ]
    assert [(each.by.username, say(each.text)) for each in course.log_lines.filter(about=ana.user)] == [
        ("teacher", "The mark for Report went from 7.125 to –."),
        ("assistant", "The mark for Report went from – to 7.125."),
    ]
    copy = League.objects.get(slug=teacher.send("post", f"{api}copy/", name="Next").json()["slug"])
    assert [
        (each.max_points, each.published_at, each.marks.count()) for each in copy.gradebook_columns.all()
    ] == [(10, None, 0)]


def test_nobody_replaces_a_mark_that_they_have_not_seen(teacher, assistant, course, column):
    stale = marks_in(teacher, column)
    give_mark(assistant, column, "Vera Zec", 6, "Thin")
    refused = give_mark(teacher, column, "Vera Zec", 9, seen=stale)
    assert (refused.status_code, refused.json()["marks"][0]["points"]) == (409, 6)
    assert refused.json()["detail"] == "assistant has set the mark of Vera Zec to 6 (“Thin”)."
    assert give_mark(teacher, column, "Vera Zec", 6, "Thin", seen=stale).status_code == 200
    team = [
        {"student": stale[name]["student"], "revision": 0, "points": 8} for name in ("Ana Ilić", "Vera Zec")
    ]
    assert teacher.send("put", marks_route(column), marks=team).status_code == 409
    assert points_in(teacher, column) == {"Vera Zec": 6}

    file = SimpleUploadedFile("marks.csv", b"ID;Mark\n12;9,5\n13;2\n")
    preview = teacher.browser.post(column.marks_path, {"file": file}, follow=True)
    assert "last set by <bdi>assistant" in preview.text
    give_mark(assistant, column, "Ivo Lukić", 4)
    again = press(teacher.browser, preview, "Import")
    assert "nothing was imported" in again.text
    assert points_in(teacher, column) == {"Vera Zec": 6, "Ivo Lukić": 4}
    press(teacher.browser, again, "Import")
    assert points_in(teacher, column) == {"Vera Zec": 9.5, "Ivo Lukić": 2}
    assert marks_in(teacher, column)["Vera Zec"]["comment"] == "Thin"


def workbook(*rows, second_sheet=()):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet, lines in ((book.active, rows), (book.create_sheet("B"), second_sheet)):
        for line in lines:
            sheet.append(line)
    book.save(file)
    return file.getvalue()


def test_a_sheet_is_read_however_it_names_its_students_and_writes_its_numbers(teacher, column):
    for sheet in (
        "Student id,Points\n0007,7.5\n12,0\n13,\n",
        "Izveštaji 2026;;\nBroj indeksa;Ime i prezime;Bodovi (max 10)\n"
        "0007;Ana Ilić;7,50\n12;Vera Zec;0\nUkupno;;7,5\n".encode("cp1250"),
        'E-mail,Report (Real),Points\nANA@faculty.example,"7,5",1\n'
        "vera@faculty.example,0.00,1\nno@faculty.example,-,1\n",
        "Презиме и име\tПоени\nИлић Ана\t7,5\nЗец Вера\t0\n".encode("utf-16"),
        "member,name,mark\nana,,7.5\n,Vera Zec,0\nboris,,\n",
        workbook(["ID", "Mark"], ["0007", 7.5], [12, 0], [13, None]),
        workbook(["ID", "Mark"], ["0007", 7.5], second_sheet=[["ID", "Mark"], [12, 0]]),
    ):
        read = send_marks(teacher, column, sheet, dry_run=True)
        assert read.status_code == 200, (sheet, read.text)
        assert [(each["name"], each["points"]) for each in read.json()["changed"]] == [
            ("Ana Ilić", 7.5),
            ("Vera Zec", 0),
        ]
    assert points_in(teacher, column) == {}


def formatted_marks(*marks):
    """Makes a workbook of (id, stored mark, number format)."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["ID", "Mark"])
    for student_id, mark, number_format in marks:
        book.active.append([student_id, mark])
        book.active.cell(book.active.max_row, 2).number_format = number_format
    book.active["A2"].number_format = "0000"
    book.save(file)
    return file.getvalue()


def test_a_workbooks_mark_is_the_stored_number_and_the_import_says_where_it_shows_another(teacher, column):
    sheet = formatted_marks((7, 7.46, "0.0"), (12, 0, "#"), (13, 8.5, '0.00" pts"'))
    preview = teacher.browser.post(
        column.marks_path, {"file": SimpleUploadedFile("a.xlsx", sheet)}, follow=True
    )
    assert "Row 2 shows 7.5, but holds 7.46" in preview.text
    assert send_marks(teacher, column, sheet).json()["rounded_rows"] == ["2"]
    assert points_in(teacher, column) == {"Ana Ilić": 7.46, "Vera Zec": 0, "Ivo Lukić": 8.5}
    for mark, number_format, cause in ((10.4, "0", "10.4 is more than full"), (0.75, "0%", "unusual format")):
        assert cause in send_marks(teacher, column, formatted_marks((7, mark, number_format))).text


def test_a_sheet_that_could_be_misread_is_refused_with_its_row_and_changes_nothing(teacher, course, column):
    for rows, cause in {
        "7,Ana Ilić,5,": "is not a student",
        "13,Ana Ilić,5,": "don't belong to one student",
        "12,Vera Zec,5,": "is repeated from row 2",
        "13,,11,": "more than full marks",
        "13,,-1,": "is not a mark",
        "13,,nan,": "is not a mark",
        "13,,7/10,": "is not a mark",
        "13,,7,5": "split at its comma",
        "13,,7,5,": "split at its comma",
        "13,,#N/A,": "shows the error",
        ",,6.5,": "names no student",
        f"13,,5,{'long ' * 200}": "The maximum is 500",
    }.items():
        refused = send_marks(teacher, column, f"ID,Name,Mark,Comment\n12,Vera Zec,3,\n{rows}\n")
        assert refused.status_code == 400, rows
        assert refused.json()["detail"].startswith("Row 3: ")
        assert cause in refused.json()["detail"]
    other_order = [["ID", "Name", "Quiz", "Mark"], [13, "Ivo Lukić", 1, 9]]
    groups = workbook(["ID", "Name", "Mark", "Quiz"], [12, "Vera Zec", 9, 1], second_sheet=other_order)
    assert "Row B!1: These headings differ" in send_marks(teacher, column, groups).text
    assert "No column holds the marks" in send_marks(teacher, column, "ID,No\n12,1\n").text
    large = add_marks_column(teacher, course, name="Exam", max_points=2000)
    assert "fraction or thousands" in send_marks(teacher, large, "ID;Mark\n12;1.250\n").text
    for written in ("1,250.5", "1.250,5", "1\u00a0250,5", "1250.500"):
        read = send_marks(teacher, large, f"ID;Mark\n12;{written}\n", dry_run=True).json()
        assert read["changed"][0]["points"] == 1250.5
    assert points_in(teacher, column) == {}


def test_its_own_sheet_comes_back_unchanged_and_a_blank_erases_only_if_asked(teacher, course, column):
    give_mark(teacher, column, "Ana Ilić", 3.125, "- weak; =unclear")
    give_mark(teacher, column, "boris", 10)
    sheet = teacher.browser.get(f"{column.marks_path}sheet.csv").content
    assert send_marks(teacher, column, sheet, erase_blank=True).json()["changed"] == []
    send_marks(teacher, column, "ID,Mark\n0007,\n")
    assert points_in(teacher, column) == {"Ana Ilić": 3.125, "boris": 10}
    send_marks(teacher, column, "ID,Mark\n0007,\n", erase_blank=True)
    assert points_in(teacher, column) == {"boris": 10}
    shrunk = teacher.send("patch", f"leagues/{course.slug}/gradebook-columns/{column.pk}/", max_points=5)
    assert "A student has 10 points" in shrunk.text


def test_a_mark_stays_with_its_student_on_and_off_the_list(teacher, boris, course, column):
    give_mark(teacher, column, "boris", 8)
    row = course.roster.get(student_id="13")
    boris.browser.post(row.invitation_path)
    assert points_in(teacher, column) == {"Ivo Lukić": 8}
    for act in ("remove", "erase"):
        teacher.browser.post(f"/leagues/{course.slug}/roster/{row.pk}/", {"act": act})
    assert points_in(teacher, column) == {"boris": 8}


@pytest.mark.parametrize("had_an_account", [False, True])
def test_an_erased_students_name_leaves_the_log_and_the_notices(
    teacher, boris, course, column, had_an_account
):
    def stored():
        return " ".join(say(each.text) for each in [*course.log_lines.all(), *course.notices.all()])

    row = course.roster.get(student_id="13")
    if had_an_account:
        boris.browser.post(row.invitation_path)
        boris.browser.post("/accounts/delete/", {"proof": "boris"})
    give_mark(teacher, column, "Ivo Lukić", 8)
    give_mark(teacher, column, "Vera Zec", 5)
    send_class_list(teacher, course, "ID,Name\n13,Ivo Novak\n", accept_corrections=True)
    give_mark(teacher, column, "Ivo Novak", 9)
    assert stored().count("Ivo") == (4 if had_an_account else 2)
    for act in ("remove", "erase"):
        teacher.browser.post(f"/leagues/{course.slug}/roster/{row.pk}/", {"act": act})
    assert "Ivo" not in stored()
    assert "For (an erased student): The mark for Report went from 8 to 9." in stored()
    assert "For Vera Zec" in stored()


def test_of_a_students_two_marks_one_stays_and_the_log_keeps_the_other(teacher, boris, course, column):
    give_mark(teacher, column, "boris", 8, "Thorough")
    give_mark(teacher, column, "Ivo Lukić", 0)
    boris.browser.post(course.roster.get(student_id="13").invitation_path)
    line = course.log_lines.filter(about=boris.user).first()
    assert points_in(teacher, column) == {"Ivo Lukić": 0}
    assert say(line.text) == "They had two marks for Report: 0 stays, and 8 is discarded."
    assert line.reason == "Thorough"


def test_beside_a_mark_are_the_graded_source_its_pdf_and_the_team_of_that_time(
    teacher, ana, boris, course, column, worker, wait
):
    def upload(report):
        files = {"work/bot/bot.py": FIRST_OPTION.encode(), "work/Izveštaj.PDF": report}
        return worker.ready(ana, zip_files(files), "strong", file_name="work.zip", league=course.slug)

    set_milestone(teacher, course, games=2)
    bot = upload(b"%PDF-1.4 graded")
    boris.send("post", "bots/join/", invitation=bot.team_invitation)
    wait(days=1)
    grade()
    boris.send("delete", f"bots/{bot.pk}/teammates/boris/")
    upload(b"%PDF-1.4 later")
    give_mark(teacher, column, "boris", 5)
    page = teacher.browser.get(column.marks_path)
    row = page.context["rows"][0]
    assert [(each.version.number, each.is_graded, each.documents) for each in row.versions] == [
        (1, True, ("Izveštaj.PDF",)),
        (2, False, ("Izveštaj.PDF",)),
    ]
    assert [(mate.member, seen) for mate, seen in row.teammates] == [("boris", 1)]
    without_boris = teacher.browser.get(column.marks_path, {"search": "Ilić"})
    assert f'data-teammate="user-{boris.user.pk}" data-revision="0"' in without_boris.text
    path = f"/leagues/{course.slug}/gradebook/documents/{row.versions[0].version.pk}/1/"
    assert path in page.text
    pdf = teacher.browser.get(path)
    assert (pdf.content, pdf["Content-Disposition"].split(";")[0]) == (b"%PDF-1.4 graded", "attachment")
    assert boris.browser.get(path).status_code == 403
