from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from arena.accounts.models import User
from arena.accounts.services import token_owner


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = token_owner(key)
        if user is None:
            raise AuthenticationFailed(
                gettext("This token is not valid. Make a new one on your account page.")
            )
        if user.has_lapsed:
            text = gettext(
                "This token has lapsed. Sign in to the site with %(provider)s, and it works again."
            )
            raise AuthenticationFailed(text % {"provider": settings.SSO_NAME})
        return user, None


def viewer(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def signed_in(request: HttpRequest) -> User:
    """Returns the signed-in user, in a view that already requires a login."""
    assert isinstance(request.user, User)
    return request.user
