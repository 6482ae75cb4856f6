"""Where mail for an account goes."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

from allauth.account.models import EmailAddress
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse


def confirmed_addresses(user_ids: Iterable[int]) -> dict[int, str]:
    """By account. `User.email` may be unconfirmed, and so a stranger's."""
    addresses = EmailAddress.objects.filter(user__in=user_ids, user__is_active=True, verified=True)
    return dict(addresses.order_by("primary").values_list("user", "email"))


def needs_mail(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The page exists only on a site that sends mail."""

    @functools.wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not settings.SENDS_EMAIL:
            raise Http404
        return view(request, *args, **kwargs)

    return guarded
