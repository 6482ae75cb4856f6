"""The routes of signing in through OpenID Connect."""

import logging
from collections.abc import Callable
from typing import Any

import requests
from allauth.socialaccount import forms as social_forms
from allauth.socialaccount import views as social
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect import views as openid
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, re_path
from django.views.decorators.http import require_POST

logger = logging.getLogger(__name__)


class SignupForm(social_forms.SignupForm):  # type: ignore[misc]
    def _get_signup_fields(self, options: dict[str, Any]) -> Any:
        del options["email_required"]  # it never is, and with this allauth insists on the field
        return super()._get_signup_fields(options)


class _Provider(openid.OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def get_access_token_data(self, request: HttpRequest, app: Any, client: Any, **options: Any) -> Any:
        """Gets the access token, trying client_secret_basic and then client_secret_post.

        Discovery lists the methods that a provider supports, but not the one that this client is registered
        with.
        """
        if app.settings["token_auth_method"] == "either":
            client.basic_auth = True
            try:
                return super().get_access_token_data(request, app, client, **options)
            except OAuth2Error as refusal:
                logger.info("The identity provider refused client_secret_basic: %s", refusal)
                client.basic_auth = False
        return super().get_access_token_data(request, app, client, **options)


@require_POST
def leave_for_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    """Sends the user to the identity provider.

    It uses an intermediate page, because our content security policy forbids redirecting a form to another
    site.
    """
    response = _asking_provider(openid.login, request, provider_id)
    if response.status_code != 302:
        return response
    page = render(request, "socialaccount/leaving.html", {"destination": response["Location"]})
    page["Refresh"] = f"0; url={response['Location']}"
    return page


def come_back(request: HttpRequest, provider_id: str) -> HttpResponse:
    return _asking_provider(_callback, request, provider_id)


def _callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    response: HttpResponse = OAuth2CallbackView.adapter_view(_Provider(request, provider_id))(request)
    return response


def _asking_provider(view: Callable[..., HttpResponse], request: HttpRequest, provider: str) -> HttpResponse:
    try:
        return view(request, provider)
    except requests.RequestException as error:
        logger.error("Can't reach the identity provider: %s", error)
        return render(request, "socialaccount/authentication_error.html", status=502)


urlpatterns = [
    re_path(r"^(?P<provider_id>oidc)/$", leave_for_provider, name="openid_connect_login"),
    re_path(r"^(?P<provider_id>oidc)/callback/$", come_back, name="openid_connect_callback"),
    path("signup/", social.SignupView.as_view(form_class=SignupForm), name="socialaccount_signup"),
    path("cancelled/", social.login_cancelled, name="socialaccount_login_cancelled"),
]
