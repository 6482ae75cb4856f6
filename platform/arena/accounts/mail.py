"""Looks up the confirmed e-mail addresses of accounts."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse


def confirmed_addresses(user_ids: Iterable[int]) -> dict[int, str]:
    """Returns confirmed addresses by account id. `User.email` may be unconfirmed, and so a stranger's."""
    addresses = EmailAddress.objects.filter(user__in=user_ids, user__is_active=True, verified=True)
    return dict(addresses.order_by("primary").values_list("user", "email"))


def verified_addresses(**which: Any) -> Iterator[tuple[int, str]]:
    """Yields accounts' ids with each address, in lower case, that the site or its provider has verified.

    `which` filters by account, as in `user=user`.
    """
    for user, address in EmailAddress.objects.filter(verified=True, **which).values_list("user", "email"):
        yield user, address.lower()
    for user, told in SocialAccount.objects.filter(**which).values_list("user", "extra_data"):
        # `email_verified` applies only to the address in the same set of claims.
        for claims in (told.get("userinfo", {}), told.get("id_token", {}), told):
            if isinstance(claims.get("email"), str) and claims.get("email_verified") in (True, "true"):
                yield user, claims["email"].lower()
                break


def needs_mail(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Makes a view answer 404 on a site that sends no mail."""

    @functools.wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not settings.SENDS_EMAIL:
            raise Http404
        return view(request, *args, **kwargs)

    return guarded
