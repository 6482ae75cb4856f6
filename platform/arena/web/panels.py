"""Parts that an app adds to the pages of a lower one.

The lower app's template names a place with `{% panels "a place" %}`. A higher one declares its content.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.template import Context
from django.utils.safestring import SafeString

from arena.web.hooks import Hook


@dataclass(frozen=True)
class Panel:
    place: str
    template: str
    """It is drawn with the page's context, and with what `context` adds."""
    context: Callable[[Context], Mapping[str, Any] | None] = lambda page: {}
    """Is given the page's context. None leaves the panel out."""
    order: int = 50


PANELS: Hook[Panel] = Hook()


def draw_panels(context: Context, place: str) -> SafeString:
    assert context.template
    drawn = SafeString()
    for panel in sorted((each for each in PANELS if each.place == place), key=lambda each: each.order):
        if (added := panel.context(context)) is not None:
            with context.push(added):
                drawn += context.template.engine.get_template(panel.template).render(context)
    return drawn
