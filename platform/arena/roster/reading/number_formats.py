"""Writes a workbook's cell as its number format shows it, so that 1422023 may be the id 142/2023."""

import re
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal

from arena.roster.reading.rows import DATE_MARK, FORMAT_MARK

_MAX_EXACT = 10**15  # a spreadsheet keeps 15 digits, and turns the rest into zeros
_PIECE = re.compile(r'"[^"]*"|\[[^]]*\]|[\\_*].|general|e[+-]0+|.', re.I | re.S)
_DIGITS = ("0", "#", "?")


class NumberFormat:
    """Formats cells by one number format.

    It omits thousands separators and all-zero decimals, which no id has.
    """

    def __init__(self, code: str, epoch: datetime) -> None:
        sections: list[list[str]] = [[]]
        for piece in _PIECE.findall(code):
            if piece == ";":
                sections.append([])
            else:
                sections[-1].append(piece)
        self._epoch, self._pieces = epoch, sections[0]
        self._for_text = next((each for each in sections if "@" in each), ["@"])
        signs = {piece.lower() for piece in self._pieces}
        self._is_date = bool(signs & {*"dmyhs"})
        self._is_general = not signs & {*_DIGITS} or any(each.startswith(("e+", "e-")) for each in signs)
        is_fraction = "/" in signs and "?" in signs
        has_condition = any(each.startswith(("[<", "[>", "[=")) for each in signs)
        self._is_unread = "%" in signs or is_fraction or has_condition
        self._is_plain = signs == {"general"}

    def show_text(self, text: str) -> str:
        parts = [text if piece == "@" else _literal(piece) for piece in self._for_text]
        return "".join(parts)

    def show_number(self, stored: str) -> str:
        rounded = f"{float(stored):.15g}"
        if self._is_plain and rounded[-1].isdigit() and "e" not in rounded:  # as nearly every cell is
            return rounded
        number = Decimal(rounded)
        if self._is_date:
            return f"{DATE_MARK}{self._date(float(stored))}"
        if self._is_unread or not abs(number) < _MAX_EXACT:
            return f"{FORMAT_MARK}{stored}"
        if not self._is_general and number >= 0:
            return self._filled_in(number)
        if "general" not in map(str.lower, self._pieces):
            return f"{number:f}"
        return "".join(
            f"{number:f}" if each.lower() == "general" else _literal(each) for each in self._pieces
        )

    def plain_number(self, stored: str) -> str:
        """Writes a number in full, without this format. Gives "" where the format changes its meaning."""
        if self._is_plain or self._is_date or self._is_unread or not abs(float(stored)) < _MAX_EXACT:
            return ""
        return f"{Decimal(f'{float(stored):.15g}'):f}"

    def _date(self, days: float) -> str:
        from openpyxl.utils.datetime import from_excel

        try:
            return str(from_excel(days, self._epoch)).removesuffix(" 00:00:00")
        except (OverflowError, ValueError):
            return f"{days:g}"

    def _filled_in(self, number: Decimal) -> str:
        point = self._pieces.index(".") if "." in self._pieces else len(self._pieces)
        before, after = self._pieces[:point], self._pieces[point + 1 :]
        places = min(sum(piece in _DIGITS for piece in after), 10)
        rounded = number.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
        whole, _point, decimals = f"{rounded:f}".partition(".")
        digits, shown = list(whole.lstrip("0")), []
        first = next((at for at, piece in enumerate(before) if piece in _DIGITS), None)
        for at, piece in reversed(list(enumerate(before))):
            if piece not in _DIGITS:
                shown.append(_literal(piece))
            elif digits:
                shown.append("".join(digits) if at == first else digits.pop())
            elif piece == "0":
                shown.append("0")
        ending = [_literal(piece) for piece in after if piece not in _DIGITS]
        return "".join([*reversed(shown), f".{decimals}" if decimals.strip("0") else "", *ending])


def _literal(piece: str) -> str:
    """Gives the text that a piece of a format adds. Colours, padding and thousands' separators add none."""
    if piece[0] in "[_*,":
        return ""
    return piece.removeprefix("\\") if piece[0] != '"' else piece[1:-1]
