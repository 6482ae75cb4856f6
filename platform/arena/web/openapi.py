"""The API's description, and the page that shows it."""

from typing import Any

from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.request import Request
from rest_framework.response import Response

_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


class ApiPage(SpectacularSwaggerSplitView):
    url_name = "api-schema"
    template_name = "web/api.html"

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response["Content-Security-Policy"] = _POLICY  # Swagger UI styles itself inline
        return super().finalize_response(request, response, *args, **kwargs)
