"""The API's description, and the page that shows it."""

from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_update
from django.utils.decorators import method_decorator
from drf_spectacular.views import SpectacularSwaggerSplitView


@method_decorator(
    csp_update({"style-src": [SELF, UNSAFE_INLINE]}), "dispatch"
)  # Swagger UI styles itself inline
class ApiPage(SpectacularSwaggerSplitView):
    url_name = "api-schema"
    template_name = "web/api.html"
