"""A small coat of arms for any number: two colours, a division of the field, and a sign."""

from itertools import permutations

from django.utils.safestring import SafeString

from tablic.viewer.artwork import PAPER, SUIT_SHAPES

_COLOURS = ("#b3222d", "#1f3557", "#17694b", "#c27510", "#6b3a96", "#1c74b8", "#2a2d33", "#0d8586", "#b5447c")
_DIVISIONS = (
    "M0-16H16V16H0Z",
    "M-16 0H16V16H-16Z",
    "M-16 16 16-16V16Z",
    "M-16-16H0V16H16V0H-16Z",
    "M-16-16 16 16V-16L-16 16Z",
    "M0-16 16 0 0 16-16 0Z",
    "M-16 16V8L0-8 16 8V16Z",
    "M-6-16H6V16H-6Z",
)
_SIGNS = (
    *SUIT_SHAPES.values(),
    "M0-11 3-4 10.5-3.4 4.8 1.6 6.5 9 0 5-6.5 9-4.8 1.6-10.5-3.4-3-4Z",
    "M-8 8-10-6-4.5-1 0-9 4.5-1 10-6 8 8Z",
    "M3-11-7 2H-1L-3 11 7-2H1Z",
)
_PAIRS = tuple(permutations(_COLOURS, 2))
EMBLEMS = len(_PAIRS) * len(_DIVISIONS) * len(_SIGNS)
_STRIDE = 1567  # shares no factor with EMBLEMS, so that none repeats before all are used


def emblem_svg(number: int) -> SafeString:
    rest, pair = divmod(number * _STRIDE % EMBLEMS, len(_PAIRS))
    division, sign = divmod(rest, len(_SIGNS))
    field, second = _PAIRS[pair]
    return SafeString(
        '<svg class="emblem" viewBox="-16 -16 32 32" aria-hidden="true">'
        f'<path d="M-16-16H16V16H-16Z" fill="{field}"/><path d="{_DIVISIONS[division]}" fill="{second}"/>'
        f'<path d="{_SIGNS[sign]}" fill="{PAPER}"/></svg>'
    )
