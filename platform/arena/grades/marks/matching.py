"""Finds the student whom a row of a sheet of marks names, and refuses to guess."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from arena.roster.matching import name_words
from arena.roster.reading.students import Listed, at_row
from arena.roster.selectors import CourseStudent

_KEYS = ("student_id", "email", "login", "canvas_id")


class StudentFinder:
    def __init__(self, people: Sequence[CourseStudent]) -> None:
        self._by_key: defaultdict[tuple[str, str], set[CourseStudent]] = defaultdict(set)
        self._by_name: defaultdict[frozenset[str], set[CourseStudent]] = defaultdict(set)
        for person in people:
            for key, value in [*((key, getattr(person, key)) for key in _KEYS), ("login", person.member)]:
                if value:
                    self._by_key[key, value.casefold()].add(person)
            if name := name_words(person._asdict()):
                self._by_name[name].add(person)

    def find(self, row: Listed) -> CourseStudent:
        """Finds the student by id, address or username, or else by name. Raises Refusal."""
        keys = {key: row.fields[key] for key in _KEYS if row.fields.get(key)}
        named = [found for key in keys if (found := self._by_key[key, keys[key].casefold()])]
        namesakes = self._by_name[name_words(row.fields)]
        if named:
            possible = set.intersection(*named)
            possible = possible & namesakes or possible
        else:
            possible = {each for each in namesakes if not any(getattr(each, key) for key in keys)}
        name = " ".join(filter(None, [row.fields.get("given_name"), row.fields.get("family_name")]))
        words = {"text": ", ".join(filter(None, [name, *keys.values()]))[:150]}
        if not (named or possible):
            raise at_row(row, _("“%(text)s” is not a student of this league.") % words)
        if len(possible) > 1:
            raise at_row(row, _("Several students match “%(text)s”. Add their ids or addresses.") % words)
        if not possible or _contradicts(row, next(iter(possible)), namesakes):
            problem = _(
                "The parts of “%(text)s” don't belong to one student. Check that the rows are in line."
            )
            raise at_row(row, problem % words)
        return possible.pop()


def _contradicts(row: Listed, person: CourseStudent, namesakes: set[CourseStudent]) -> bool:
    given_id = row.fields.get("student_id", "")
    if given_id and person.student_id and given_id.casefold() != person.student_id.casefold():
        return True
    if namesakes:
        return person not in namesakes
    given, stored = name_words(row.fields), name_words(person._asdict())
    return bool(given and stored and not given & stored)
