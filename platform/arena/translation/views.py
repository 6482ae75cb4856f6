from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from arena.translation.readers import remember_language

_A_YEAR = 365 * 24 * 3600


# The switch is on error pages too, which have no token. Another site's form gains nothing: it comes
# without the session's cookie, so it can change no account.
@csrf_exempt
@require_POST
def switch_language(request: HttpRequest) -> HttpResponse:
    back = request.POST.get("next", "")
    is_here = back.startswith("/") and back.isprintable() and url_has_allowed_host_and_scheme(back, None)
    response = HttpResponseRedirect(back if is_here else "/")
    language = request.POST.get("language", "")
    if language in dict(settings.LANGUAGES):
        response.set_cookie(settings.LANGUAGE_COOKIE_NAME, language, max_age=_A_YEAR, samesite="Lax")
        remember_language(request, language)
    return response
