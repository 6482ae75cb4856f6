"""Small helpers for views."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from arena.web.numbers import whole_number
from arena.web.refusal import Refusal


def page_of(request: HttpRequest, rows: QuerySet[Any], size: int = 50) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


class Newest(NamedTuple):
    rows: list[Any]
    is_first: bool
    older_than: int | None
    """The id that the next page starts below."""


def newest(request: HttpRequest, rows: QuerySet[Any], size: int = 50) -> Newest:
    """Returns a page of a long list, newest first, without counting the list."""
    before = whole_number(request.GET.get("before"))
    is_first = before is None
    found = list((rows if is_first else rows.filter(pk__lt=before)).order_by("-pk")[: size + 1])
    return Newest(found[:size], is_first, found[size - 1].pk if len(found) > size else None)


@contextlib.contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        messages.error(request, str(refusal))


def download(
    content: bytes | str, name: str, content_type: str = "text/plain; charset=utf-8"
) -> HttpResponse:
    disposition = content_disposition_header(True, name) or "attachment"
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})
