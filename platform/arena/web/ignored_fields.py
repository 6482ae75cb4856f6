"""Adds `ignored_fields` to an API reply: those that were sent but not used. Refusing would break callers."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from django.core.exceptions import SuspiciousOperation
from rest_framework.exceptions import APIException
from rest_framework.renderers import JSONRenderer
from rest_framework.serializers import BaseSerializer, Serializer


class SentObject(dict[str, Any]):
    """A JSON body. Unlike a plain dict, it can be given an `ignored_fields` attribute."""


def note_ignored_fields(serializer: BaseSerializer[Any]) -> None:
    if hasattr(serializer.initial_data, "__dict__"):
        serializer.initial_data.ignored_fields = list(_unread(serializer.initial_data, serializer))


def _unread(sent: Mapping[str, Any], serializer: Any) -> Iterator[str]:
    for name, value in sent.items():
        outer, _, inner = name.partition(".")  # a form spells a nested field as outer.inner
        field = serializer.fields.get(outer)
        nested = {inner: value} if inner else value
        if isinstance(field, Serializer) and not field.read_only and isinstance(nested, Mapping):
            yield from (f"{outer}.{each}" for each in _unread(nested, field))
        elif field is None or field.read_only:
            yield name


class IgnoredFieldsRenderer(JSONRenderer):
    def render(self, data: Any, media_type: Any = None, renderer_context: Any = None) -> bytes:
        request: Any = (renderer_context or {}).get("request")
        is_done = request and request.method != "GET" and renderer_context["response"].status_code < 300
        if is_done and isinstance(data, dict):
            with contextlib.suppress(APIException, SuspiciousOperation):  # a body that the route never read
                sent = request.data if isinstance(request.data, Mapping) else {}
                ignored = set(getattr(sent, "ignored_fields", sent)) - {"csrfmiddlewaretoken"}
                data = data | {"ignored_fields": sorted(ignored)} if ignored else data
        return bytes(super().render(data, media_type, renderer_context))
