from datetime import timedelta

from allauth.account import views as allauth
from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path, re_path

from arena.accounts import views
from arena.accounts.limits import limited_by_address
from arena.accounts.mail import needs_mail
from arena.accounts.password_guesses import limited_for_strangers

_MAIL_ROUTES = [
    ("email/", allauth.email, "account_email"),
    (r"confirm-email/(?P<key>[-:\w]+)/", allauth.confirm_email, "account_confirm_email"),
    ("password/reset/", allauth.password_reset, "account_reset_password"),
    ("password/reset/done/", allauth.password_reset_done, "account_reset_password_done"),
]
_sign_up = limited_by_address("sign-up", timedelta(minutes=15), allauth.signup)
_sign_in = limited_for_strangers(allauth.login)

urlpatterns: list[URLPattern | URLResolver] = [
    path("setup/<str:secret>/", views.setup, name="setup"),
    path("accounts/", views.account, name="account"),
    path("accounts/tokens/<id:token_id>/revoke/", views.revoke, name="revoke-token"),
    path("accounts/signup/", _sign_up, name="account_signup"),
    path("accounts/login/", _sign_in, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path(
        "accounts/password/change/",
        views.needs_password(allauth.password_change),
        name="account_change_password",
    ),
    path("accounts/password/set/", views.needs_password(allauth.password_set), name="account_set_password"),
    # These exist even on a site without mail, where the operator makes reset links in the admin.
    re_path(
        r"^accounts/password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>[-\w]+)/$",
        allauth.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    re_path(
        "^accounts/password/reset/key/done/$",
        allauth.password_reset_from_key_done,
        name="account_reset_password_from_key_done",
    ),
    *(re_path(f"^accounts/{route}$", needs_mail(view), name=name) for route, view, name in _MAIL_ROUTES),
]
if settings.SSO_NAME:  # its libraries take a while to load
    urlpatterns.append(path("accounts/sso/", include("arena.accounts.single_sign_on")))
