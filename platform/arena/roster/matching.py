"""Matches the rows of a file to the students of the class list, and refuses doubtful matches."""

import re
from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from arena.roster.models import Student
from arena.roster.reading.students import Listed
from arena.web.refusal import Refusal
from arena.web.text import searchable

_KEYS = ("student_id", "email", "login", "canvas_id")
Name = frozenset[str]


class NeedsConfirming(Refusal):
    """A row is either a correction or someone else. Only the lecturer can say which."""


def match_rows(
    rows: Sequence[Listed], students: Sequence[Student], *, accept_corrections: bool
) -> list[Student | None]:
    """Returns the matching student for each row, or None for a new one. Raises Refusal."""
    by_key: defaultdict[tuple[str, str], list[Student]] = defaultdict(list)
    for student in students:
        for key in _keys(vars(student)).items():
            by_key[key].append(student)
    by_name: defaultdict[Name, list[Student]] = defaultdict(list)
    for student in students:
        if name := name_words(vars(student)):
            by_name[name].append(student)
    matched = [_by_keys(row, _holders_of(row, by_key, by_name)) for row in rows]
    _require_each_once(rows, matched)
    if not accept_corrections:
        _require_same_people(rows, matched, students)
    found = set(matched)
    for at, row in enumerate(rows):
        if matched[at] is None:
            namesakes = [each for each in by_name[name_words(row.fields)] if each not in found]
            matched[at] = _by_name(row, namesakes, accept_corrections=accept_corrections)
    _require_each_once(rows, matched)
    _require_no_rivals(rows, matched, by_name)
    return matched


def name_words(fields: dict[str, str]) -> Name:
    """Gives a name's words, so that their order, case, accents and script don't matter."""
    name = f"{fields.get('given_name', '')} {fields.get('family_name', '')}"
    return frozenset(re.findall(r"\w+", searchable(name)))


def _keys(fields: dict[str, str]) -> dict[str, str]:
    return {key: fields[key].casefold() for key in _KEYS if fields.get(key)}


def _compare_keys(row: Listed, student: Student) -> list[bool]:
    """Compares each identifier that both the row and the student have. True means that it agrees."""
    stored = _keys(vars(student))
    return [stored[key] == value for key, value in _keys(row.fields).items() if key in stored]


def _holders_of(
    row: Listed, by_key: dict[tuple[str, str], list[Student]], by_name: defaultdict[Name, list[Student]]
) -> dict[str, list[Student]]:
    """Finds who has each of a row's identifiers. A mere claim yields to a student who has the row's name."""
    name, holders = name_words(row.fields), {}
    for key in _keys(row.fields).items():
        found = by_key.get(key, [])
        if any(_may_have_id_of(row, each) for each in by_name[name]):
            found = [each for each in found if not _only_claims(each, row) or _may_be_named(each, name)]
        if found:
            holders[key[0]] = found
    return holders


def _only_claims(student: Student, row: Listed) -> bool:
    """Says whether nothing but the student's own word in a platform can tie them to a row of the file."""
    is_by_address = _keys(row.fields).keys() & _keys(vars(student)).keys() == {"email"}
    return student.is_claimed or (student.has_claimed_email and is_by_address)


def _may_have_id_of(row: Listed, student: Student) -> bool:
    given = row.fields.get("student_id", "").casefold()
    return not given or student.student_id.casefold() in ("", given)


def _may_be_named(student: Student, name: Name) -> bool:
    own = name_words(vars(student))
    return own <= name or name <= own  # either side may leave a middle name out


def _by_keys(row: Listed, holders: dict[str, list[Student]]) -> Student | None:
    named = {each[0]: row.fields[field] for field, each in holders.items() if len(each) == 1}
    for field, sharing in holders.items():
        if not named.keys() & set(sharing):
            named[_one_of(sharing, row, field)] = row.fields[field]
    if len(named) > 1:
        (first, first_key), (second, second_key) = list(named.items())[:2]
        message = _(
            "Row %(row)s: on the class list “%(first_key)s” is %(first)s, but “%(second_key)s” is "
            "%(second)s. If a column only numbers the rows, leave it out."
        )
        words = {"first": first.label, "second": second.label, "row": row.row}
        raise Refusal(message % (words | {"first_key": first_key, "second_key": second_key}), "file")
    return next(iter(named), None)


def _one_of(sharing: Sequence[Student], row: Listed, field: str) -> Student:
    """Picks the enrolled one of those who have claimed one id or address in a platform. Raises Refusal."""
    enrolled = [each for each in sharing if not each.dropped_at]
    if len(enrolled) != 1:
        raise _several_have(row, row.fields[field])
    return enrolled[0]


def _several_have(row: Listed, key: str) -> Refusal:
    message = _(
        "Row %(row)s: several students of the class list have “%(key)s”. Keep only the right one on the "
        "list, or leave this row out."
    )
    return Refusal(message % {"row": row.row, "key": key}, "file")


def _require_no_rivals(
    rows: Sequence[Listed], matched: Sequence[Student | None], by_name: defaultdict[Name, list[Student]]
) -> None:
    """Refuses a row that a student only claims to be, while the file lacks a namesake who may be it."""
    found = set(matched)
    for row, student in zip(rows, matched, strict=True):
        for rival in by_name[name_words(row.fields)] if student and _only_claims(student, row) else ():
            if rival not in found and not rival.dropped_at and _may_have_id_of(row, rival):
                raise _several_have(row, rival.name)


def _require_each_once(rows: Sequence[Listed], matched: Sequence[Student | None]) -> None:
    seen = set()
    for row, student in zip(rows, matched, strict=True):
        if student and student in seen:
            message = _("Row %(row)s: this is %(name)s of the class list, and so is an earlier row.")
            raise Refusal(message % {"row": row.row, "name": student.label}, "file")
        seen.add(student)


def _require_same_people(
    rows: Sequence[Listed], matched: Sequence[Student | None], students: Sequence[Student]
) -> None:
    """Refuses a row that has a student's id or address, but seems to be someone else."""
    names_in_file = {name_words(row.fields) for row in rows}
    names_on_list = {name_words(vars(student)) for student in students}
    for row, student in zip(rows, matched, strict=True):
        if student is None:
            continue
        old, new, agreeing = name_words(vars(student)), name_words(row.fields), _compare_keys(row, student)
        if (sum(agreeing) > 1 and not (student.is_claimed and old and new)) or (old and old == new):
            continue
        if old and new:
            is_anothers = old in names_in_file or new in names_on_list
            is_in_doubt = is_anothers or not (old <= new or new <= old)
        else:
            is_in_doubt = not all(agreeing)
        if is_in_doubt:
            message = _(
                "Row %(row)s would turn %(old)s of the class list into %(new)s. If a column only numbers "
                "the rows, leave it out. If it is the same student, accept the corrections."
            )
            words = {"row": row.row, "old": _described(student), "new": _described(Student(**row.fields))}
            raise NeedsConfirming(message % words, "file")


def _described(student: Student) -> str:
    return student.name or ", ".join(filter(None, (getattr(student, key) for key in _KEYS)))


def _by_name(row: Listed, namesakes: Sequence[Student], *, accept_corrections: bool) -> Student | None:
    """Matches a row by name, when no id or address has matched.

    If two identifiers differ, it is a new student.
    """
    possible = [each for each in namesakes if len(_compare_keys(row, each)) < 2]
    if not possible:
        return None
    words = {"row": row.row, "name": possible[0].label}
    if len(possible) > 1:
        message = _("Row %(row)s: the class list has several named %(name)s. Add their ids or addresses.")
        raise Refusal(message % words, "file")
    if _compare_keys(row, possible[0]) and not accept_corrections:
        message = _(
            "Row %(row)s: %(name)s is on the class list with another id or address. If they are two "
            "people, put both in the file. If it is the same student, accept the corrections."
        )
        raise NeedsConfirming(message % words, "file")
    return possible[0]
