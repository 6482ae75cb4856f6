"""Reading a class list, as offices save it."""

import io
import zipfile
from datetime import date

import openpyxl
import pytest

from arena.roster.reading.files import read_rows
from arena.roster.reading.students import find_layout, read_students
from arena.web.refusal import Refusal

ROWS = [
    ["0007", "Đorđe", "Šćekić", "djordje@example.org", "A"],
    ["2023/0142", "Milica", "Živković", "milica@example.org", "B"],
]
ENGLISH = ["Student ID", "First name", "Last name", "E-mail", "Group"]
FIELDS = ["student_id", "given_name", "family_name", "email", "group"]


def read(content, encoding=""):
    rows = read_rows(content.encode() if isinstance(content, str) else content, encoding)
    students = read_students(rows, find_layout(rows)).students
    return [[each.fields.get(name, "") for name in FIELDS] for each in students]


def text(*rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def workbook(*rows, formats=None, change=lambda sheet: None):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cell, number_format in (formats or {}).items():
        book.active[cell].number_format = number_format
    change(book.active)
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
        ("Index,E-mail\n7,ana at example\n", "Row 2: “ana at example” is not an e-mail"),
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


def test_a_western_list_from_windows():
    rows = [
        ["1", "Jürgen", "Müller", "", ""],
        ["2", "María", "Peña", "", ""],
        ["3", "Zoë", "Lefèvre", "", ""],
    ]
    assert read(text(ENGLISH, *rows).encode("cp1252")) == rows


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "Peńa"), ("cp1252", "Peña"), ("cp1251", "Peсa")])
def test_the_lecturer_can_pick_the_code_page(encoding, name):
    assert read(b"Index,Name\n7,Ana Pe\xf1a\n", encoding) == [["7", "Ana", name, "", ""]]


@pytest.mark.parametrize(
    ("encoding", "message"), [("utf-8", "not in the encoding"), ("rot13", "Choose one of")]
)
def test_an_encoding_that_cannot_be_right_is_refused(encoding, message):
    with pytest.raises(Refusal, match=message):
        read(b"Index,Name\n7,Ana Pe\xf1a\n", encoding)


@pytest.mark.parametrize(
    ("heading", "name", "parts"),
    [
        ("Name", "Ana Marija Petrović", ["Ana Marija Petrović", ""]),
        ("Prezime i ime", "Petrović Ana Marija", ["", "Petrović Ana Marija"]),
        ("Name", "Petrović Ilić, Ana Marija", ["Ana Marija", "Petrović Ilić"]),
        ("Name", "John Smith, Jr.", ["John Smith, Jr.", ""]),
        ("Name", "Sukarno", ["Sukarno", ""]),
    ],
)
def test_a_name_is_not_guessed_apart(heading, name, parts):
    assert read(f"Index;{heading}\n7;{name}\n")[0][1:3] == parts


@pytest.mark.parametrize("row", ["Student,Test,4712,,6d9f1c0e", f"Studentin,Test,4712,,{'6d9f' * 10}"])
def test_canvass_test_student_is_left_out_with_the_name_in_two_columns(row):
    content = f"LastName,FirstName,ID,SIS User ID,SIS Login ID\nIlić,Ana,4711,0007,ana\n{row}\n"
    assert read(content) == [["0007", "Ana", "Ilić", "", ""]]


@pytest.mark.parametrize(
    "spoilt",
    [
        "2E+11",
        "2,02E+11",
        "2.02e11",
        "Jan-23",
        "1-Mar",
        "12.феб",
        "maj.26",
        "1/12/2023",
        "01.12.2023.",
        "2023-12-01",
        "2023-12-01 00:00:00",
        "12/1/23",
        "1-Dec-23",
        "Dec 1, 2023",
    ],
)
def test_an_id_that_a_spreadsheet_has_spoilt_is_refused(spoilt):
    with pytest.raises(Refusal, match=r"Row 2: The spreadsheet has turned"):
        read(f"Index;Name\n{spoilt};Ana Ilić\n")


@pytest.mark.parametrize(
    "kept", ["12/2023", "1/23", "2023-0142", "MAR-12", "RA 12/2023", "2E11", "ra-12", "45-13-23"]
)
def test_an_id_that_only_resembles_a_date_is_kept(kept):
    assert read(f"Index;Name\n{kept};Ana Ilić\n")[0][0] == kept


def test_an_id_like_a_date_can_be_given_as_text_in_a_workbook():
    assert read(workbook(["Index", "Name"], ["2023/01/12", "Ana Ilić"]))[0][0] == "2023/01/12"


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (20230142, '0000"/"0000', "2023/0142"),
        (1422023, r"0\/0000", "142/2023"),
        (12345678, "000-00-0000", "012-34-5678"),
        (12, '"RA "0"/2026";[Red]0', "RA 12/2026"),
        (12, '"s"General', "s12"),
        ("12", '"RA-"@', "RA-12"),
        (12.1, "0.00", "12.10"),
        (20230142, "#,##0.00", "20230142"),
        (202301420007, "0.00E+00", "202301420007"),
        (7, "@", "7"),
    ],
)
def test_an_id_is_read_as_its_number_format_shows_it(value, number_format, shown):
    assert (
        read(workbook(["Index", "Name"], [value, "Ana Ilić"], formats={"A2": number_format}))[0][0] == shown
    )


@pytest.mark.parametrize(
    ("row", "formats", "message"),
    [
        (["#N/A", "Ana"], {}, "shows the error #N/A"),
        ([7, "#REF!"], {}, "shows the error #REF!"),
        (["=1+1", "Ana"], {}, "no value for the formula “=1.1”"),
        (["=1+1", "=A2"], {}, "no value for the formula"),
        ([0.5, "Ana"], {"A2": "# ?/?"}, "unusual format"),
        ([2023014200070001234, "Ana"], {}, "too long"),
    ],
)
def test_a_cell_without_a_sure_value_is_refused_with_the_cause(row, formats, message):
    with pytest.raises(Refusal, match=f"Row 2: .*{message}"):
        read(workbook(["Index", "Name"], row, formats=formats))


def test_a_merged_group_is_every_rows_and_hidden_rows_are_left_out():
    def change(sheet):
        sheet.merge_cells("A2:A4")
        sheet.row_dimensions[2].hidden = True

    rows = [["A", 1, "Ana Ilić"], [None, 2, "Bora Ilić"], [None, 3, "Vera Ilić"], [None, 4, "Goran Ilić"]]
    content = workbook(["Group", "Index", "Name"], *rows, change=change)
    assert [(row[0], row[4]) for row in read(content)] == [("2", "A"), ("3", "A"), ("4", "")]
    rows = read_rows(content)
    assert [row.number for row in read_students(rows, find_layout(rows)).skipped] == ["2"]


def test_a_student_over_two_merged_rows_is_one_and_a_hidden_column_is_not_read():
    def change(sheet):
        sheet.merge_cells("B2:B3")
        sheet.merge_cells("C2:C3")
        sheet.column_dimensions["A"].hidden = True

    rows = [["old", 7, "Ana Ilić", "first try"], [None, None, None, "second try", "a stray note"]]
    content = workbook(["Index", "Index", "Name", "Exam"], *rows, change=change)
    assert read(content) == [["7", "Ana", "Ilić", "", ""]]


def with_sheet_changed(old, new):
    made, file = zipfile.ZipFile(io.BytesIO(workbook(["Index", "Name"], [7, "Ana Ilić"]))), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in made.namelist():
            archive.writestr(name, made.read(name).replace(old, new) if "sheet1" in name else made.read(name))
    return file.getvalue()


def test_far_cells_and_a_vast_merged_range_are_passed_over():
    far = b"".join(b'<row r="%d"><c r="XFD%d"><v>1</v></c></row>' % (row, row) for row in range(3, 6000))
    merged = b'<mergeCells><mergeCell ref="C1:XFD1048576"/></mergeCells>'
    assert read(with_sheet_changed(b"</sheetData>", far + b"</sheetData>" + merged))[0][0] == "7"


def test_a_million_empty_cells_are_refused_with_the_cause():
    with pytest.raises(Refusal, match="too many cells"):
        read(with_sheet_changed(b"</sheetData>", b"<row>" + b"<c/>" * 1_000_000 + b"</row></sheetData>"))


def test_a_workbook_cannot_declare_entities():
    with pytest.raises(Refusal, match="damaged"):
        read(with_sheet_changed(b"<worksheet ", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet '))


def test_a_million_empty_rows_below_the_list_do_no_harm():
    assert read(text(ENGLISH, *ROWS) + ",,,,\n" * 1_000_000) == ROWS


def test_whole_numbers_that_a_script_wrote_with_a_point_are_whole():
    assert read("Index,Name,Group\n20230142.0,Ana Ilić,2.0\n") == [["20230142", "Ana", "Ilić", "", "2"]]


@pytest.mark.parametrize(
    "content",
    [
        "Prezime, ime;Indeks\nIlić, Ana;1/24\n",
        "Algorithms, spring\nGroup A, Monday\nName\tID\nIlić, Ana\t1/24\n",
    ],
)
def test_a_comma_in_every_line_is_not_taken_for_the_separator(content):
    assert read_rows(content.encode())[-1].cells == ["Ilić, Ana", "1/24"]
