from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out


class AccountsConfig(AppConfig):
    name = "arena.accounts"

    def ready(self) -> None:
        from arena.accounts.sessions import expire_open_forms

        user_logged_out.connect(expire_open_forms)
