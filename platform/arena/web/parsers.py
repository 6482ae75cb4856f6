"""Reads JSON bodies within limits."""

import io
from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

_MOST_BYTES = 256 * 1024


class BoundedJSONParser(JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        body = stream.read(_MOST_BYTES + 1)
        if len(body) > _MOST_BYTES:
            message = _("A JSON body may hold at most %(most)s KiB. For a longer source, send a file.")
            raise ParseError(message % {"most": _MOST_BYTES // 1024})
        try:
            return super().parse(io.BytesIO(body.removeprefix(b"\xef\xbb\xbf")), media_type, parser_context)
        except RecursionError:
            raise ParseError(_("The JSON is nested too deeply.")) from None
