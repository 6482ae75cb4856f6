"""How allauth signs people up and writes to them here."""

import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext

from arena.accounts.models import DELETED_PREFIX, User, folded
from arena.leagues import invitations

logger = logging.getLogger(__name__)


class AccountAdapter(invitations.AccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.SIGN_UP != "sso" and super().is_open_for_signup(request)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        if username.lower().startswith(DELETED_PREFIX):
            raise self.validation_error("username_blacklisted")
        if not shallow and User.objects.filter(folded_name=folded(username)).exists():
            raise self.validation_error("username_taken")
        return str(super().clean_username(username, shallow))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Links lead to the site's own address, whatever host the request named."""
        links = {
            name: settings.SITE_URL + urlsplit(link).path
            for name, link in context.items()
            if name.endswith("_url") and settings.SITE_URL
        }
        try:
            super().send_mail(template_prefix, email, context | links)
        except OSError as error:
            logger.error("Can't send mail: %s", error)
            messages.error(self.request, gettext("The site can't send e-mail just now. Try again later."))

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """allauth's has the request's host in it, which a guesser can vary."""
        return folded(str(credentials.get("username", "")))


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
