from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from arena.lti.models import Platform
from arena.lti.protocol.http import is_usable_address
from arena.web.forms import SavesOnlyChanges


class PlatformForm(SavesOnlyChanges, forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Platform
        fields = ["name", "issuer", "client_id", "login_url", "token_url", "keys_url"]
        labels = {
            "name": pgettext_lazy("of a thing", "Name"),
            "issuer": _("Platform ID (issuer)"),
            "client_id": _("Client ID"),
            "login_url": _("Authentication request URL"),
            "token_url": _("Access token URL"),
            "keys_url": _("Public keyset URL"),
        }
        help_texts = {"login_url": ""}
        error_messages = {
            "__all__": {
                "unique_together": _("A platform with this issuer and client id is registered already.")
            }
        }

    def clean(self) -> dict[str, Any] | None:
        for name in ("login_url", "token_url", "keys_url"):
            if name in self.cleaned_data and not is_usable_address(self.cleaned_data[name]):
                self.add_error(name, _("Give a whole address that starts with https://."))
        return super().clean()
