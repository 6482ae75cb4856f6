"""The inputs of `benchmarks.limits`: for each kind an ordinary one, and then the costliest that we know."""

import gzip
import io
import lzma
import tarfile
import zlib
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

import openpyxl
from PIL import Image

from bots_sandbox import LANGUAGES, Program
from bots_sandbox.limits import MIB
from bots_sandbox.program import unzip_files, zip_files
from tablic.starters import STARTERS


class Shape(NamedTuple):
    name: str
    make: Callable[[], object]
    refusal: str = ""
    """Words of the refusal that it must get. Empty if it must be read."""


def filled(piece: str, length: int = 20_000) -> str:
    return piece * (length // len(piece))


def short_rows(columns: int, rows: int) -> str:
    return "|a" * columns + "\n" + "|-" * columns + "\n" + "a\n" * rows


COSTLY = "too many table cells"
MARKDOWN = [
    Shape("prose", lambda: filled("Bring your **bot**, and read [the rules](https://example.org).\n\n")),
    Shape("the most cells", lambda: short_rows(50, 100) + "\n" + filled("a", 19_000)),
    Shape("a wide table with short rows", lambda: short_rows(2500, 4900), COSTLY),
    Shape("many such tables", lambda: filled(short_rows(50, 100) + "\n"), COSTLY),
    Shape("one long link, 2,490 times", lambda: f"[a]: /{'a' * 9900}\n\n" + "[a] " * 2490, COSTLY),
    Shape("open brackets", lambda: filled("["), COSTLY),
    Shape("open links", lambda: filled("[a]("), COSTLY),
    Shape("open links, far apart", lambda: filled("[a](" + "b" * 16)),
    Shape("open emphasis", lambda: filled("*a _b ")),
    Shape("one run of stars", lambda: "a" + filled("*", 19_998) + "a"),
    Shape("backticks", lambda: "a".join("`" * count for count in range(1, 198))),
    Shape("entities", lambda: filled("&a")),
    Shape("nested quotes", lambda: ">" * 19 + filled("a\n", 19_900), COSTLY),
    Shape("nested lists", lambda: filled("- " * 9 + "a\n"), COSTLY),
    Shape("an open reference", lambda: "[a]: / '" + filled("a\n", 19_900), COSTLY),
    Shape("past the limit", lambda: filled("[", 2_000_000), "The maximum is"),
]


def students(count: int, more: str = "") -> bytes:
    return ("ID,Name\n" + "".join(f"{at},Đorđe Čolić{more}\n" for at in range(count))).encode("cp1250")


def workbook(rows: str, after: str = "") -> bytes:
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.save(file)
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    first = f"<row>{text_cell('ID')}{text_cell('Name')}</row>{student_row(0)}"
    sheet = f'<worksheet xmlns="{namespace}"><sheetData>{first}{rows}</sheetData>{after}</worksheet>'
    return zip_files(unzip_files(file.getvalue()) | {"xl/worksheets/sheet1.xml": sheet.encode()})


def text_cell(text: str) -> str:
    return f'<c t="inlineStr"><is><t>{text}</t></is></c>'


def student_row(number: int, columns: int = 0) -> str:
    marks = "".join(f"<c><v>{number}.{at}</v></c>" for at in range(columns))
    return f"<row><c><v>{number}</v></c>{text_cell('Ana Ilić')}{marks}</row>"


CELLS = "too many cells"
HIDDEN = '<row hidden="1"><c><v>1</v></c></row>'
MERGED = '<mergeCell ref="C1:XFD1048576"/>'
SHEETS = [
    Shape("5,000 students in CSV", lambda: students(5000)),
    Shape("5 MiB of CSV in a code page", lambda: students(5000, " " * 1000)),
    Shape("a row of 5 million commas", lambda: students(2) + b"," * 5_000_000 + b"\n7,Ana"),
    Shape("5 million empty lines", lambda: students(2) + b"\n" * 5_000_000 + b"7,Ana", "lines at most"),
    Shape("100,000 rows of commas", lambda: students(2) + (b"," * 50 + b"\n") * 99_000 + b"7,Ana"),
    Shape("an open quotation mark", lambda: students(2) + b'"' + b"a" * 5_000_000, "never closed"),
    Shape("90,000 students", lambda: students(90_000), "students at most"),
    Shape("past the limit", lambda: b"a" * (5 * MIB + 1), "MiB at most"),
    Shape("xlsx of 5,000 by 40", lambda: workbook("".join(student_row(at, 38) for at in range(1, 5000)))),
    Shape("xlsx row of 9 million cells", lambda: workbook(f"<row>{'<c/>' * 9_000_000}</row>"), CELLS),
    Shape("xlsx of 490,000 empty rows", lambda: workbook("<row/>" * 490_000)),
    Shape("xlsx with column XFD", lambda: workbook('<row><c r="XFD1"><v>1</v></c></row>' * 100_000)),
    Shape("xlsx of 60,000 hidden rows", lambda: workbook(HIDDEN * 60_000)),
    Shape("xlsx of 160,000 hidden rows", lambda: workbook(HIDDEN * 160_000), CELLS),
    Shape("xlsx nested deeply", lambda: workbook("<row>" * 490_000 + "</row>" * 490_000)),
    Shape(
        "xlsx merged to its edges",
        lambda: workbook("", f"<mergeCells>{MERGED * 300_000}</mergeCells>"),
    ),
]


def picture(form: str, mode: str = "RGBA", side: int = 4096, **options: Any) -> bytes:
    file = io.BytesIO()
    Image.new(mode, (side, side)).save(file, form, **options)
    return file.getvalue()


def many_scans(count: int) -> bytes:
    """Repeats a progressive JPEG's last scan, each of which is a pass over the whole picture."""
    content = picture("JPEG", "L", progressive=True)
    scan = content[content.rindex(b"\xff\xda") : -2]
    return content[:-2] + scan * count + content[-2:]


def many_chunks() -> bytes:
    content, empty_chunk = picture("PNG", side=9), b"\0\0\0\0abCd"
    return content[:33] + (empty_chunk + zlib.crc32(b"abCd").to_bytes(4)) * 400_000 + content[33:]


PICTURES = [
    Shape("a PNG of 512 pixels", lambda: picture("PNG", side=512)),
    Shape("the largest PNG", lambda: picture("PNG")),
    Shape("the largest PNG of 16 bits", lambda: picture("PNG", "I;16")),
    Shape("the largest JPEG", lambda: picture("JPEG", "CMYK", progressive=True)),
    Shape("the largest WebP", lambda: picture("WEBP", lossless=True, method=0)),
    Shape("the largest GIF", lambda: picture("GIF", "P")),
    Shape("a JPEG of 50 scans", lambda: many_scans(44)),
    Shape("a JPEG of 50,000 scans", lambda: many_scans(50_000), "too many layers"),
    Shape("a PNG of 400,000 chunks", many_chunks),
    Shape("too many pixels", lambda: picture("PNG", "1", 20_000), "pixels wide"),
    Shape("past the limit", lambda: bytes(5 * MIB + 1), "MiB at most"),
]

BOT = STARTERS["python"].read_bytes()
ROOM = 99 * MIB


def with_bot(files: dict[str, bytes]) -> bytes:
    return zip_files({"bot.py": BOT} | files)


def tar_of(count: int) -> bytes:
    headers = (tarfile.TarInfo(f".git/{at}").tobuf() for at in range(count))
    entry = tarfile.TarInfo("bot.py")
    entry.size = len(BOT)
    return gzip.compress(b"".join(headers) + entry.tobuf() + BOT + bytes(2048), 1)


def nearly_named_tests() -> bytes:
    names = [f"test_{at}" for at in range(200)]
    tests = {f"{name}.py": b"a = 1\n" * 80_000 for name in names}
    return zip_files(
        tests | {f"{at}.py": filled("x ".join(names) + "x ", MIB).encode() for at in ("bot", "a")}
    )


ARCHIVES = [
    Shape("a bot with 10 MiB of weights", lambda: with_bot({"weights": Random(1).randbytes(10 * MIB)})),
    Shape("99 MiB of data", lambda: with_bot({"weights": bytes(ROOM)})),
    Shape("99 MiB of source", lambda: with_bot({"a.py": b"a = 1\n" * (ROOM // 6)})),
    Shape("99 MiB of source in a code page", lambda: with_bot({"a.py": b"# \xe8\x9aa\r\n" * (ROOM // 7)})),
    Shape("2,000 sources", lambda: with_bot({f"a{at}.py": b"import a\n" * 5000 for at in range(1999)})),
    Shape(
        "2,000 sources in a code page",
        lambda: with_bot({f"a{at}.py": b"# Pe\x9ai\xe6\n" * 6000 for at in range(1999)}),
    ),
    Shape("tests that are nearly named", nearly_named_tests),
    Shape("2,000 deep paths", lambda: with_bot({f"{at}/{'a/' * 18}b": b"" for at in range(1999)})),
    Shape("99,000 tests", lambda: with_bot({f"test_{at}.py": b"" for at in range(99_000)})),
    Shape(
        "deep paths that are left out",
        lambda: with_bot({f"tests/{at}/{'a/' * 1900}b": b"" for at in range(2500)}),
    ),
    Shape("a tar of 99,000 entries", lambda: tar_of(99_000)),
    Shape("too many files", lambda: with_bot({str(at): b"" for at in range(99_000)}), "files. Pack"),
    Shape("a zip past the limit", lambda: with_bot({"weights": bytes(101 * MIB)}), "once unpacked"),
    Shape("10 GiB in gzip", lambda: gzip.compress(bytes(10 * MIB)) * 1024, "once unpacked"),
    Shape("10 GiB in xz", lambda: lzma.compress(bytes(10 * MIB), preset=0) * 1024, "once unpacked"),
    Shape("a file past the limit", lambda: bytes(20 * MIB + 1), "limit for an upload"),
]


def source(language: str, piece: str, length: int = ROOM) -> Program:
    entry = LANGUAGES[language].usual_entry
    return Program({entry: filled(piece, length).encode()}, language, entry)


SOURCES = [
    Shape("200 kB of Python", lambda: source("python", BOT.decode(), 200_000)),
    Shape("99 MiB of Python", lambda: source("python", BOT.decode())),
    Shape("empty comments", lambda: source("python", "#\n")),
    Shape("spaces", lambda: source("python", " ")),
    Shape("open imports", lambda: source("javascript", "import a ")),
    Shape("open regular expressions", lambda: source("javascript", "=/[")),
    Shape("one string of escapes", lambda: source("javascript", "`" + filled("\\a", ROOM - 1))),
    Shape("open type arguments", lambda: source("cpp", "a<b<c<" + "d," * 29)),
    Shape("qualified names", lambda: source("cpp", "a::")),
    Shape("an open comment", lambda: source("java", "/* ")),
]
