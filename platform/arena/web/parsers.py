"""Reads JSON bodies within limits."""

import io
import json
from collections.abc import Mapping
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

from arena.web.ignored_fields import SentObject

_MAX_BYTES = 256 * 1024


class BoundedJSONParser(JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        body = stream.read(_MAX_BYTES + 1)
        if len(body) > _MAX_BYTES:
            message = _("A JSON body may hold at most %(most)s KiB. For a longer source, send a file.")
            raise ParseError(message % {"most": _MAX_BYTES // 1024})
        try:
            sent = super().parse(io.BytesIO(body.removeprefix(b"\xef\xbb\xbf")), media_type, parser_context)
            json.dumps(sent, ensure_ascii=False).encode()
        except RecursionError:
            raise ParseError(_("The JSON is nested too deeply.")) from None
        except UnicodeEncodeError:
            raise ParseError(_("The JSON holds half of a surrogate pair, which is no character.")) from None
        return SentObject(sent) if isinstance(sent, dict) else sent
