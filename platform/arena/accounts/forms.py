from datetime import datetime, timedelta
from typing import Any

from allauth.account import forms as allauth
from allauth.account.models import EmailAddress
from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy


class TokenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("What is it for?"), max_length=60, required=False)
    bot = forms.TypedChoiceField(
        label=gettext_lazy("What may it do?"), coerce=int, empty_value=None, required=False
    )
    days = forms.TypedChoiceField(
        label=gettext_lazy("When does it expire?"),
        choices=[
            ("", gettext_lazy("Never")),
            (1, gettext_lazy("In a day")),
            (30, gettext_lazy("In 30 days")),
            (180, gettext_lazy("In 180 days")),
            (365, gettext_lazy("In a year")),
        ],
        coerce=int,
        empty_value=None,
        required=False,
    )

    def __init__(self, *arguments: Any, bots: dict[int, str]) -> None:
        super().__init__(*arguments)
        field = self.fields["bot"]
        assert isinstance(field, forms.ChoiceField)
        only = gettext_lazy("Only upload %(bot)s")
        field.choices = [
            ("", gettext_lazy("Everything that you can")),
            *((bot_id, only % {"bot": name}) for bot_id, name in bots.items()),
        ]

    @property
    def expires_at(self) -> datetime | None:
        days = self.cleaned_data["days"]
        return timezone.now() + timedelta(days=days) if days else None


class ResetPasswordForm(allauth.ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        """Finds the accounts to reset, by confirmed addresses only.

        A mistyped address that nobody has confirmed must not hand the account to a stranger.
        """
        email = str(super().clean_email())
        confirmed = EmailAddress.objects.filter(email__iexact=email, verified=True, user__is_active=True)
        self.users = [address.user for address in confirmed if not address.user.depends_on_sso]
        return email
