"""Our adapters for allauth's sign-up, sign-in and mail."""

import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext

from arena.accounts.authentication import signed_in
from arena.accounts.limits import take_back
from arena.accounts.models import DELETED_PREFIX, User, folded
from arena.accounts.password_guesses import count_guess, remember_browser
from arena.accounts.services import require_own_password
from arena.bots.personal_data import own_bots
from arena.leagues import invitations
from arena.play.access import Person
from arena.play.selectors import has_played

logger = logging.getLogger(__name__)


class AccountAdapter(invitations.AccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.SIGN_UP != "sso" and super().is_open_for_signup(request)

    def get_login_redirect_url(self, request: HttpRequest) -> str:
        """Sends someone who only plays to the front page, instead of to an empty list of bots."""
        user = signed_in(request)
        only_plays = has_played(Person(user)) and not own_bots(user).exists()
        return reverse("home") if only_plays else str(super().get_login_redirect_url(request))

    def clean_username(self, username: str, shallow: bool = False) -> str:
        if username.lower().startswith(DELETED_PREFIX):
            raise self.validation_error("username_blacklisted")
        if not shallow and User.objects.filter(folded_name=folded(username)).exists():
            raise self.validation_error("username_taken")
        return str(super().clean_username(username, shallow))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Sends allauth's mail, with links to the site's own address whatever host the request named."""
        links = {
            name: settings.SITE_URL + urlsplit(link)._replace(scheme="", netloc="").geturl()
            for name, link in context.items()
            if name.endswith("_url") and settings.SITE_URL
        }
        try:
            super().send_mail(template_prefix, email, context | links)
        except OSError as error:
            logger.error("Can't send mail: %s", error)
            messages.error(self.request, gettext("The site can't send e-mail just now. Try again later."))

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        counted = count_guess(request, str(credentials.get("username", "")))
        if counted is None:
            raise self.validation_error("too_many_login_attempts")
        if user := super().authenticate(request, **credentials):
            take_back(counted)
        return user

    def post_login(self, request: HttpRequest, user: User, **details: Any) -> Any:
        response = super().post_login(request, user, **details)
        remember_browser(request, response, user)
        return response

    def set_password(self, user: User, password: str) -> None:
        require_own_password(user)
        super().set_password(user, password)


class SingleSignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return settings.SIGN_UP == "sso" or bool(super().is_open_for_signup(request, sociallogin))

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: Any = None, exception: Any = None, **details: Any
    ) -> None:
        if error != "cancelled":
            cause = exception or request.GET.get("error") or "the sign-in was not begun in this browser"
            logger.warning("Single sign-on failed: %.500r", str(cause))

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: Any) -> str:
        return reverse("account")
