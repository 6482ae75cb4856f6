"""Names a student in a log line or a notice, so that erasing their row erases the name."""

from collections.abc import Callable

from arena.leagues.models import League
from arena.roster import phrases
from arena.translation.phrases import PLAIN_TEXT, Phrase

_ROW = "class_list_row"


def logged_name(row_id: int | None, label: str) -> Phrase:
    """Makes a parameter for a phrase. Never store a student's name or id in one as a plain string."""
    return PLAIN_TEXT(text=label, **{_ROW: row_id})


def erase_logged_names(league: League, row_id: int) -> None:
    _replace_names(league, row_id, lambda name: phrases.AN_ERASED_STUDENT())


def move_logged_names(league: League, old_row_id: int, new_row_id: int) -> None:
    """Has the names of a row that is merged into another erased with that one."""
    _replace_names(league, old_row_id, lambda name: logged_name(new_row_id, name["parameters"]["text"]))


def _replace_names(league: League, row_id: int, replacement: Callable[[Phrase], Phrase]) -> None:
    for rows in (league.log_lines, league.notices):
        for pk, text in rows.filter(text__icontains=_ROW).values_list("pk", "text"):
            replaced = {
                key: replacement(value)
                for key, value in text["parameters"].items()
                if isinstance(value, dict) and value.get("parameters", {}).get(_ROW) == row_id
            }
            if replaced:
                rows.filter(pk=pk).update(text=text | {"parameters": text["parameters"] | replaced})
