"""What all API routes share."""

import math
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.forms import IntegerField
from django.http import Http404, HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django_filters import NumberFilter
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.views import exception_handler

from arena.web.converters import MAX_ID
from arena.web.errors import text_too_long
from arena.web.ignored_fields import note_ignored_fields
from arena.web.refusal import Refusal, TooMany


class IdFilter(NumberFilter):  # type: ignore[misc]
    field_class = IntegerField

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, min_value=0, max_value=MAX_ID, **kwargs)


def valid(serializer: BaseSerializer[Any]) -> Any:
    """Returns the validated data, and notes the fields that were sent but not read."""
    serializer.is_valid(raise_exception=True)
    note_ignored_fields(serializer)
    return serializer.validated_data


def paged(view: GenericAPIView[Any], rows: Any, serializer: type[BaseSerializer[Any]]) -> Response:
    page = view.paginate_queryset(rows)
    return view.get_paginated_response(
        serializer(page, many=True, context=view.get_serializer_context()).data
    )


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Answers an error with a `detail` that can be shown as it is, and also lists it under its field."""
    if isinstance(error, Refusal):
        by_field = {error.field: [str(error)]} if error.field else {}
        return Response({"detail": str(error), **by_field}, 429 if isinstance(error, TooMany) else 400)
    if isinstance(error, TooManyFilesSent):
        return Response({"detail": _("Send one file. Pack a bot of several files into a zip.")}, 400)
    if isinstance(error, RequestDataTooBig):
        return Response({"detail": text_too_long()}, 400)
    if isinstance(error, TooManyFieldsSent):
        return Response({"detail": _("The request's fields are too many.")}, 400)
    if isinstance(error, Http404) and str(error).endswith("matches the given query."):
        error = NotFound()  # Django's own words name a model, and only in English
    response = exception_handler(error, context)
    if response is not None and "detail" not in response.data:
        field, problem = next(iter(response.data.items()))
        while not isinstance(problem, str):
            problem = next(iter(problem.values() if isinstance(problem, dict) else problem))
        response.data = {"detail": f"{field}: {problem}", **response.data}
    return response


@csrf_exempt
def no_such_route(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"detail": _("There is no such route.")}, status=404)


class NumberField(serializers.FloatField):
    """A number from 0 to a limit. DRF's own lets NaN through."""

    def __init__(self, max_value: float, **options: Any) -> None:
        super().__init__(min_value=0, max_value=max_value, **options)

    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(value := super().to_internal_value(data)):
            self.fail("invalid")
        return value
