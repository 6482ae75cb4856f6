from allauth.account import views as allauth
from django.urls import path

from arena.accounts import views

# allauth's e-mail routes are left out, since a site sends no mail.
urlpatterns = [
    path("setup/<str:secret>/", views.setup, name="setup"),
    path("accounts/", views.account, name="account"),
    path("accounts/tokens/<id:token_id>/revoke/", views.revoke, name="revoke-token"),
    path("accounts/signup/", allauth.signup, name="account_signup"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/change/", allauth.password_change, name="account_change_password"),
    path("accounts/password/set/", allauth.password_set, name="account_set_password"),
]
