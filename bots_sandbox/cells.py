"""The marks that a script keeps of its notebook: where the cells start, and what was left out."""

import re
from bisect import bisect_left

CELL_MARK = "# %% cell "
LEFT_OUT_MARK = "# notebook command, left out: "
SCRIPT_SUFFIX = ".ipynb.py"
"""Of a notebook's script among other files. No module can be hidden by such a name."""

_CELL = re.compile(rb"%s(\d{1,7})\b" % re.escape(CELL_MARK.encode()))
_LEFT_OUT = re.compile(rb"%s(.{1,60})" % re.escape(LEFT_OUT_MARK.encode()))


def is_from_notebook(source: bytes) -> bool:
    return _CELL.match(source) is not None


def commands_left_out(source: bytes) -> list[str]:
    return list(dict.fromkeys(found.decode(errors="ignore") for found in _LEFT_OUT.findall(source)))


class CellLines:
    """Adds the cell to each line of a traceback that names the script."""

    def __init__(self, entry: str, source: bytes) -> None:
        self._frame = re.compile(rf'File "(?:[^"\n]{{0,300}}/)?{re.escape(entry)}", line (\d{{1,7}})\b')
        marks = ((number, _CELL.match(line)) for number, line in enumerate(source.split(b"\n"), 1))
        self._cells = {number: int(found[1]) for number, found in marks if found}
        self._starts = list(self._cells)

    def named(self, log: str) -> str:
        return self._frame.sub(self._with_cell, log)

    def _with_cell(self, frame: re.Match[str]) -> str:
        line = int(frame[1])
        start = self._starts[max(bisect_left(self._starts, line) - 1, 0)]
        return f"{frame[0]} (cell {self._cells[start]}, line {line - start})"
