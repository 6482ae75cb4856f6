"""Reads the rows that an xlsx workbook shows.

openpyxl can't do this part. Its streaming mode tells of neither merged cells nor hidden rows, and both of its
modes make an object of every cell in a range, so that a file of 40 kB can take gigabytes.
"""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

from defusedxml.ElementTree import iterparse
from django.utils.translation import gettext as _

from arena.roster.reading.number_formats import NumberFormat
from arena.roster.reading.rows import (
    DATE_MARK,
    FORMULA_MARK,
    MAX_CELL_LENGTH,
    MAX_COLUMNS,
    MAX_ROWS,
    Row,
    tidy_cell,
    too_many,
)
from arena.web.refusal import Refusal
from bots_sandbox.limits import KIB, MIB

MAX_UNPACKED_BYTES = 20 * MIB
MAX_TAGS = 1_000_000
"""About as many XML tags as 5,000 students in 40 columns have."""
MAX_SHEETS, MAX_PARTS, MAX_FORMAT_LENGTH = 100, 2000, 60
_TAGS_PER_ROW = 10
"""What storing a row costs against MAX_TAGS: it takes about as long as parsing this many tags."""
_TRUE = ("1", "true")
_DAMAGE = (ArithmeticError, EOFError, LookupError, RuntimeError, TypeError, ValueError)


class _Cell(NamedTuple):
    shown: str
    number: str = ""
    """The stored number, if it is shown as something else."""


def read_sheets(content: bytes) -> dict[str, list[Row]]:
    """Gives the rows that are not empty, by the title of each sheet that isn't hidden. Raises Refusal."""
    try:
        return dict(_Workbook(zipfile.ZipFile(io.BytesIO(content))).sheets())
    except Refusal:
        raise
    except (*_DAMAGE, ParseError, zipfile.BadZipFile, zlib.error):
        problem = _("This is not an xlsx workbook, or it is damaged. Save it as xlsx or CSV.")
        raise Refusal(problem, "file") from None


def _too_large() -> Refusal:
    problem = _(
        "This workbook has too many cells, counting empty ones that have a format. "
        "Copy the class list into a new workbook, or save it as CSV."
    )
    return Refusal(problem, "file")


class _Workbook:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._bytes_left, self._tags_left = archive, MAX_UNPACKED_BYTES, MAX_TAGS
        self._paths = {path.lower().replace("\\", "/"): path for path in archive.namelist()}
        path = dict(self._links("").values())["officeDocument"]
        self._book, self._parts = self._xml(path), self._links(path)
        self._namespace = self._book.tag.removesuffix("workbook")
        by_kind = dict(self._parts.values())
        strings = self._xml(by_kind["sharedStrings"]) if "sharedStrings" in by_kind else Element("sst")
        self._strings = [self._text_in(each) for each in strings]
        self._formats = self._number_formats(by_kind.get("styles"))
        # A program that can't compute stores 0 for each formula, and asks the next reader to compute it.
        self._is_uncomputed = self._is_set("calcPr", "fullCalcOnLoad")
        self._shown: dict[tuple[str, str, str], _Cell] = {}

    def sheets(self) -> Iterator[tuple[str, list[Row]]]:
        sheets = self._book.findall("{*}sheets/{*}sheet")
        if len(sheets) > MAX_SHEETS:
            raise _too_large()
        for sheet in sheets:
            kind, path = self._parts[{key.rpartition("}")[2]: value for key, value in sheet.items()}["id"]]
            if kind == "worksheet" and sheet.get("state", "visible") == "visible":
                yield sheet.attrib["name"][:40], list(self._rows(self._xml(path)))

    def _xml(self, path: str) -> Element:
        member = self._archive.getinfo(self._paths[path.lower()])
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("a workbook is deflated")
        self._bytes_left -= member.file_size
        if self._bytes_left < 0:
            raise _too_large()
        with self._archive.open(member) as file:
            xml = file.read(member.file_size)
        self._tags_left -= max(xml.count(b"<") + xml.count(b"/>"), xml.count(b"=") // 2)
        if self._tags_left < 0:
            raise _too_large()
        # Entities are declared before the first element. Past that, the standard parser is safe, and faster.
        next(iterparse(io.BytesIO(xml[: 64 * KIB]), ["start"], forbid_dtd=True))
        return fromstring(xml)

    def _links(self, path: str) -> dict[str, tuple[str, str]]:
        """Gives the kind and the path of each part that this one refers to, by its id."""
        folder, name = posixpath.split(path)
        links = self._xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        if len(links) > MAX_PARTS:
            raise _too_large()
        return {
            link.attrib["Id"]: (
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"][:300])).lstrip("/"),
            )
            for link in links
        }

    def _is_set(self, element: str, flag: str) -> bool:
        return any(each.get(flag) in _TRUE for each in self._book.findall(f"{{*}}{element}"))

    def _number_formats(self, path: str | None) -> list[NumberFormat]:
        """Gives each style's format."""
        from openpyxl.styles.numbers import BUILTIN_FORMATS  # it takes a fifth of a second to load
        from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

        styles = self._xml(path) if path else Element("styleSheet")
        codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
        for each in styles.findall("{*}numFmts/{*}numFmt")[:MAX_PARTS]:
            codes[each.attrib["numFmtId"]] = each.get("formatCode", "")[:MAX_FORMAT_LENGTH]
        epoch = MAC_EPOCH if self._is_set("workbookPr", "date1904") else WINDOWS_EPOCH
        formats = {number: NumberFormat(code, epoch) for number, code in codes.items()}
        numbers = [each.get("numFmtId", "0") for each in styles.findall("{*}cellXfs/{*}xf")] or ["0"]
        return [formats.get(number, formats["0"]) for number in numbers]

    def _text_in(self, string: Element) -> str:
        """Joins a text's runs, without the hints for its pronunciation."""
        text, run = f"{self._namespace}t", f"{self._namespace}r"
        joined = "".join([each.findtext(text, "") for each in (string, *string.findall(run))])
        return joined.replace("_x000D_", "")

    def _rows(self, sheet: Element) -> Iterator[Row]:
        hidden_columns, merged_to = _hidden_columns(sheet), _merged_ranges(sheet)
        above: dict[int, tuple[int, _Cell]] = {}
        number = shown_rows = 0
        for row in sheet.iter(f"{self._namespace}row"):
            number = int(float(row.get("r", number + 1)))
            cells = {at: cell for at, cell in self._cells(row) if any(cell) and at not in hidden_columns}
            if not any(cell.shown for cell in cells.values()):
                continue
            merged = {at: cell for at, (last, cell) in above.items() if number <= last}
            above |= {at: (merged_to[number, at], cells[at]) for at in cells if (number, at) in merged_to}
            cells |= merged
            is_hidden = row.get("hidden") in _TRUE
            shown_rows += not is_hidden
            if shown_rows > MAX_ROWS:
                raise too_many()
            self._tags_left -= _TAGS_PER_ROW + max(cells) // 4  # a row is stored with its gaps
            if self._tags_left < 0:
                raise _too_large()
            texts = [cells[at].shown if at in cells else "" for at in range(max(cells) + 1)]
            stored = {at: cell.number for at, cell in cells.items() if cell.number}
            yield Row(str(number), texts, True, is_hidden, frozenset(merged), stored)

    def _cells(self, row: Element) -> Iterator[tuple[int, _Cell]]:
        at = -1
        for cell in row:
            at = _column(address) if (address := cell.get("r")) else at + 1
            if at >= MAX_COLUMNS:
                return
            if len(cell):
                yield at, self._read(cell)

    def _read(self, cell: Element) -> _Cell:
        kind, stored = cell.get("t", "n"), cell.findtext(f"{self._namespace}v")
        if kind == "inlineStr":
            stored = "".join([self._text_in(each) for each in cell.findall(f"{self._namespace}is")])
        elif (formula := cell.findtext(f"{self._namespace}f")) is not None:
            is_blank = stored is None or (not stored and kind != "str")
            if is_blank or (stored == "0" and self._is_uncomputed):
                return _Cell(FORMULA_MARK + tidy_cell(f"={formula[:60]}"))
        if not stored:
            return _Cell("")
        key = kind, stored, (style := cell.get("s", "0"))
        if key not in self._shown:
            number_format = self._formats[int(style) if int(style) < len(self._formats) else 0]
            shown = tidy_cell(self._formatted(kind, stored, number_format))
            number = number_format.plain_number(stored)[:MAX_CELL_LENGTH] if kind == "n" else ""
            self._shown[key] = _Cell(shown, "" if number == shown else number)
        return self._shown[key]

    def _formatted(self, kind: str, stored: str, number_format: NumberFormat) -> str:
        if kind == "n":
            return number_format.show_number(stored)
        if kind == "d":
            return DATE_MARK + stored
        if kind == "b":
            return "TRUE" if stored in _TRUE else "FALSE"
        text = self._strings[int(stored)] if kind == "s" else stored
        return text if kind == "e" else number_format.show_text(text[:1000])


def _column(address: str) -> int:
    """Gives 0 for A7, and 26 for AA7."""
    number = 0
    for letter in address.rstrip("0123456789")[:3].upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _hidden_columns(sheet: Element) -> set[int]:
    hidden = [each for each in sheet.findall("{*}cols/{*}col")[:MAX_COLUMNS] if each.get("hidden") in _TRUE]
    ranges = [(int(each.attrib["min"]), int(each.attrib["max"])) for each in hidden]
    return {at for at in range(MAX_COLUMNS) if any(first <= at + 1 <= last for first, last in ranges)}


def _merged_ranges(sheet: Element) -> dict[tuple[int, int], int]:
    """Gives each merged range's last row, by the row and the column of its first cell."""
    letters, found = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", {}
    for merged in sheet.findall("{*}mergeCells/{*}mergeCell"):
        first, _colon, last = merged.attrib["ref"].partition(":")
        found[int(first.lstrip(letters)), _column(first)] = int((last or first).lstrip(letters))
    return found
