"""Reading a class list, as offices save it."""

import io
from datetime import date

import openpyxl
import pytest

from arena.courses.roster.files import read_rows
from arena.courses.roster.reading import find_layout, read_students
from arena.web.refusal import Refusal

ROWS = [
    ["0007", "Đorđe", "Šćekić", "djordje@example.org", "A"],
    ["2023/0142", "Milica", "Živković", "milica@example.org", "B"],
]
ENGLISH = ["Student ID", "First name", "Last name", "E-mail", "Group"]
FIELDS = ["student_id", "given_name", "family_name", "email", "group"]


def read(content):
    rows = read_rows(content.encode() if isinstance(content, str) else content)
    students = read_students(rows, find_layout(rows)).students
    return [[each.fields.get(name, "") for name in FIELDS] for each in students]


def text(*rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def workbook(*rows, formats=None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
def test_any_usual_separator_and_encoding(separator, encoding):
    assert read(text(ENGLISH, *ROWS, separator=separator, end="\r\n").encode(encoding)) == ROWS


def test_a_cyrillic_list_from_windows():
    rows = [["2023/0142", "Милица", "Живковић", "", "1"], ["0007", "Ђорђе", "Јовановић", "", "2"]]
    headings = ["Број индекса", "Име", "Презиме", "Е-пошта", "Група"]
    assert read(text(headings, *rows, separator=";").encode("cp1251")) == rows


@pytest.mark.parametrize(
    "headings",
    [
        "BROJ INDEKSA,IME,PREZIME,E-POŠTA,GRUPA",
        "Индекс,име,презиме,Имејл,група",
        "id,first_name,surname,email,section",
    ],
)
def test_headings_in_any_script_and_case(headings):
    assert read(text([headings], *ROWS)) == ROWS


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("Name", "Ana Ilić"),
        ("Ime i prezime", "Ana Ilić"),
        ("Презиме и име", "Ilić Ana"),
        ("Name", '"Ilić, Ana"'),
    ],
)
def test_one_name_column(heading, name):
    assert read(f"Index,{heading}\n7,{name}\n") == [["7", "Ana", "Ilić", "", ""]]


def test_a_title_empty_rows_and_a_total_are_left_out():
    rows = [["Algorithms, spring 2027"], [], ENGLISH, ROWS[0], [""] * 5, ROWS[1], ["Total", "2"], ["Notes:"]]
    assert read(text(*rows, separator=";")) == read(workbook(*rows)) == ROWS


def test_a_workbooks_numbers_are_read_as_it_shows_them():
    content = workbook(["Index", "Name"], [7, "Ana Ilić"], [20230142.0, "Bora Ilić"], formats={"A2": "0000"})
    assert [row[0] for row in read(content)] == ["0007", "20230142"]


def test_moodles_export():
    content = (
        '"First name","Last name","ID number",Institution,Department,"Email address","Course total (Real)"\n'
        "Ana,Ilić,0007,,,Ana@example.org,-\n"
    )
    assert read(content) == [["0007", "Ana", "Ilić", "Ana@example.org", ""]]


def test_canvass_export():
    content = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (12)\n"
        ",,,,,Manual Posting\n"
        '"    Points Possible",,,,,10.00\n'
        '"Ilić, Ana",4711,0007,ana@example.org,Lab 1,9.00\n'
        '"Student, Test",4712,,6d9f1c0e,Lab 1,\n'
    )
    assert read(content) == [["0007", "Ana", "Ilić", "ana@example.org", "Lab 1"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Index,Name\n7,Ana Ilić\n\n7,Bora Ilić\n", "Row 4: “7” is repeated from row 2"),
        ("Index,Student id,Name\n1,7,Ana\n", "Row 1: both “Index” and “Student id”"),
        ("7,Ana Ilić\n8,Bora Ilić\n", "Row 1: no headings"),
        ("Index,Name\n7,Ilić, Ana\n", "Row 2: It has more cells"),
        ("Index,E-mail\n7,ana at example\n", "Row 2: “ana at example” is no e-mail"),
        ("Index,Name\n7,Ana Ilić\n,Bora Ilić\n", "Row 3: It has neither an id"),
        ("Index,Name\n2.02E+11,Ana Ilić\n", "Row 2: The spreadsheet has turned"),
        ('Index,Name\n7,"Ana\n8,Bora\n9,Vera\n', "Row 2: .* never closed"),
        ('Index,Name\n7,"Ana\n8,Bora\n9,Vera"\n', "(?s)Row 2: .* never closed"),
        (workbook(["Index", "Name"], [date(2023, 1, 1), "Ana"]), "Row 2: The spreadsheet has turned"),
        ("Index,Name\n", "no students"),
        ("", "empty"),
        (b"\xd0\xcf\x11\xe0old", "old or password-protected"),
        (b"PK\x03\x04broken", "damaged"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_what_could_be_misread_is_refused_with_its_row(content, message):
    with pytest.raises(Refusal, match=message):
        read(content)


def test_five_thousand_students_are_the_limit():
    rows = [[str(number), "Ana Ilić"] for number in range(5001)]
    assert len(read(text(["Index", "Name"], *rows[:-1]))) == 5000
    with pytest.raises(Refusal, match="5000 students at most"):
        read(text(["Index", "Name"], *rows))
