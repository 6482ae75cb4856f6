from typing import Any

from django.apps import AppConfig


class RosterConfig(AppConfig):
    name = "arena.roster"

    def ready(self) -> None:
        from allauth.account.signals import email_confirmed, user_logged_in
        from allauth.socialaccount.signals import social_account_added

        for signal in (email_confirmed, user_logged_in, social_account_added):
            signal.connect(_link_class_lists)


def _link_class_lists(user: Any = None, email_address: Any = None, sociallogin: Any = None, **_: Any) -> None:
    """Links class lists to an account that may have gained a confirmed address.

    Each signal passes the account differently.
    """
    from arena.roster.linking import link_account  # models can't be imported before `ready`

    link_account(user or (email_address or sociallogin).user)
