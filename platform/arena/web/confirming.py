"""Asks before an act that can't be undone. Its form includes `web/ask_first.html`."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

_NOT_SENT_ON = ("ask_first", "csrfmiddlewaretoken")


def confirmation(
    request: HttpRequest, question: str, *, effects: Sequence[str], button: str, back: str
) -> HttpResponse | None:
    """Returns a page that lists the act's effects and asks to confirm, or None once that is done."""
    if "ask_first" not in request.POST:
        return None
    fields = [
        (name, value) for name, values in request.POST.lists() if name not in _NOT_SENT_ON for value in values
    ]
    context = {"question": question, "effects": effects, "button": button, "back": back, "fields": fields}
    return render(request, "web/confirm.html", context)
