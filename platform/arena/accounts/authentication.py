from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from arena.accounts.models import Token, User
from arena.accounts.services import find_token


class TokenAuthentication(authentication.TokenAuthentication):
    """A token that is limited to one bot gets only the actions in a view's `upload_token_actions`."""

    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        found = super().authenticate(request)
        if found and (bot_id := found[1].bot) is not None:
            view = (request.parser_context or {})["view"]
            action = getattr(view, "action", (request.method or "").lower())
            is_open = action in getattr(view, "upload_token_actions", ())
            if not is_open or view.kwargs.get("pk", str(bot_id)) != str(bot_id):
                raise only_uploads()
        return found

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = find_token(key)
        if token is None:
            raise AuthenticationFailed(
                gettext("This token is not valid. Make a new one on your account page.")
            )
        if token.has_expired:
            raise AuthenticationFailed(
                gettext("This token has expired. Make a new one on your account page.")
            )
        if token.user.has_lapsed:
            text = gettext(
                "This token has lapsed. Sign in to the site with %(provider)s, and it works again."
            )
            raise AuthenticationFailed(text % {"provider": settings.SSO_NAME})
        return token.user, token


def only_uploads() -> PermissionDenied:
    return PermissionDenied(gettext("This token can only upload one bot, and follow that bot's check."))


def limiting_bot_id(request: Request) -> int | None:
    """Returns the one bot that the request's token may upload, or None if the request is not limited."""
    token = getattr(request, "auth", None)
    return token.bot if isinstance(token, Token) else None


def viewer(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def signed_in(request: HttpRequest) -> User:
    """Returns the signed-in user, in a view that already requires a login."""
    assert isinstance(request.user, User)
    return request.user
