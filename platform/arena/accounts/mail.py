"""Where mail for an account goes."""

from collections.abc import Iterable

from allauth.account.models import EmailAddress


def confirmed_addresses(user_ids: Iterable[int]) -> dict[int, str]:
    """By account. `User.email` may be unconfirmed, and so a stranger's."""
    addresses = EmailAddress.objects.filter(user__in=user_ids, user__is_active=True, verified=True)
    return dict(addresses.order_by("primary").values_list("user", "email"))
