from allauth.account import forms as allauth
from allauth.account.models import EmailAddress
from django import forms
from django.utils.translation import gettext_lazy


class TokenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("What is it for?"), max_length=60, required=False)


class ResetPasswordForm(allauth.ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        """Finds the accounts to reset, by confirmed addresses only.

        A mistyped address that nobody has confirmed must not hand the account to a stranger.
        """
        email = str(super().clean_email())
        confirmed = EmailAddress.objects.filter(email__iexact=email, verified=True, user__is_active=True)
        self.users = [address.user for address in confirmed if not address.user.depends_on_sso]
        return email
