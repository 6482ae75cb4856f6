"""What a class list's headings mean, in English and in both Serbian scripts."""

import functools
import re
from collections.abc import Sequence

from django.utils.translation import gettext_lazy as _

from arena.web.text import searchable

FIELDS = {
    "student_id": _("Student id"),
    "full_name": _("Name, given name first"),
    "family_first": _("Name, family name first"),
    "given_name": _("Given name"),
    "family_name": _("Family name"),
    "email": _("E-mail address"),
    "group": _("Group"),
    "login": _("Login in Moodle or Canvas"),
    "canvas_id": _("Canvas's own id"),
}
# A field's later lines count only where no heading from an earlier line is there.
_HEADINGS = {
    "student_id": [
        "student id, student number, student no, sis user id, id number, index, index number, index no, "
        "matriculation number, indeks, broj indeksa, br indeksa, br ind, indeks broj, id broj, id studenta, "
        "identifikacioni broj, broj dosijea",
        "id, sifra, sifra studenta, maticni broj",
    ],
    "full_name": [
        "full name, student name, name and surname, first and last name, ime i prezime, ime prezime, "
        "puno ime, ime i prezime studenta, ime i prezime ucenika",
        "student, ucenik",
    ],
    "family_first": [
        "surname and name, surname name, last name first name, sortable name, prezime i ime, prezime ime, "
        "prezime i ime studenta, prezime i ime ucenika, prezime ime roditelja i ime"
    ],
    "given_name": ["first name, given name, given names, forename, first, ime studenta", "name, ime"],
    "family_name": ["last name, family name, surname, last, prezime, prezime studenta"],
    "email": [
        "email, email address, mail, student email, e posta, el posta, elektronska posta, imejl, mejl, "
        "email adresa, imejl adresa, mejl adresa, adresa e poste, adresa elektronske poste, e adresa"
    ],
    "group": [
        "group, groups, group name, lab group, section, grupa, grupe, nastavna grupa, odeljenje",
        "class, smer",
    ],
    "login": ["sis login id, login id, login, username, korisnicko ime"],
}


@functools.lru_cache(1024)  # of 100 letters at most
def plain_heading(heading: str) -> str:
    return re.sub(r"[\W_]", "", searchable(heading))


_MEANINGS = {
    plain_heading(heading): (field, rank)
    for field, lines in _HEADINGS.items()
    for rank, line in enumerate(lines)
    for heading in line.split(",")
}


def fields_named(cells: Sequence[str]) -> dict[str, list[int]]:
    """Maps each field to the columns whose headings name it.

    More than one column means that it is ambiguous.
    """
    plain = [plain_heading(cell[:100]) if any(map(str.isalpha, cell[:100])) else "" for cell in cells]
    found: dict[str, dict[int, list[int]]] = {}
    for column, heading in enumerate(plain):
        if heading in _MEANINGS:
            field, rank = _MEANINGS[heading]
            found.setdefault(field, {}).setdefault(rank, []).append(column)
    columns = {field: by_rank[min(by_rank)] for field, by_rank in found.items()}
    if "id" in plain and {"sisuserid", "sisloginid"} & set(plain):
        columns["canvas_id"] = [plain.index("id")]
        if columns["student_id"] == columns["canvas_id"]:
            del columns["student_id"]
    if "given_name" in columns and "family_name" not in columns:
        columns.setdefault("full_name", columns.pop("given_name"))
    if "family_name" in columns and "given_name" in columns:
        columns = {field: at for field, at in columns.items() if field not in ("full_name", "family_first")}
    return columns
