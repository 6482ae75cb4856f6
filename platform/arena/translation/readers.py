"""Chooses each request's language, and remembers each user's."""

from django.conf import settings
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.cache import patch_vary_headers

from arena.translation.models import ReadersLanguage
from arena.web.middleware import Handler

_REMEMBERED = "language"


def use_the_readers_language(handle: Handler) -> Handler:
    """Middleware that activates the language from the cookie or the browser.

    Unlike Django's, it deactivates the language after the request.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        language = request.LANGUAGE_CODE = translation.get_language_from_request(request).lower()
        with translation.override(language):
            response = handle(request)
        is_page = request.method == "GET" and response.get("Content-Type", "").startswith("text/html")
        if (
            is_page
            and request.session.accessed
            and request.session.get(_REMEMBERED, settings.LANGUAGE_CODE) != language
        ):
            remember_language(request, language)
        patch_vary_headers(response, ("Accept-Language", "Cookie"))
        response.headers.setdefault("Content-Language", language)
        return response

    return middleware


def remember_language(request: HttpRequest, language: str) -> None:
    if hasattr(request, "user") and request.user.is_authenticated:
        ReadersLanguage.objects.update_or_create(user_id=request.user.pk, defaults={"language": language})
        request.session[_REMEMBERED] = language


def language_of(user: Model) -> str:
    found = ReadersLanguage.objects.filter(pk=user.pk).first()
    return found.language if found else settings.LANGUAGE_CODE


def speaking_to(user: Model) -> translation.override:
    """Activates a person's language. Use it in a `with` around whatever writes an e-mail."""
    return translation.override(language_of(user))
