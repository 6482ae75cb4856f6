from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from arena.web.forms import SavesOnlyChanges
from arena.webhooks.addresses import MAX_URL_LENGTH
from arena.webhooks.models import MAX_NAME_LENGTH, Webhook
from arena.webhooks.services import event_choices


class _WebhookForm(forms.Form):
    events = forms.MultipleChoiceField(
        label=_("Send a message for"), choices=event_choices, widget=forms.CheckboxSelectMultiple
    )
    language = forms.ChoiceField(
        label=_("Language of the messages"),
        choices=settings.LANGUAGES,
        widget=forms.Select({"translate": "no"}),
    )
    name = forms.CharField(
        label=pgettext_lazy("of a thing", "Name"),
        max_length=MAX_NAME_LENGTH,
        required=False,
        help_text=_("Optional. The channel's name will do."),
    )


class NewWebhookForm(_WebhookForm):
    url = forms.CharField(
        label=_("Address"),
        max_length=MAX_URL_LENGTH,
        widget=forms.URLInput({"autocomplete": "off"}),
        help_text=_("Whoever has it can post to the channel, so it is never shown again."),
    )
    format = forms.ChoiceField(
        label=_("Format"),
        choices=[("", _("Tell it from the address")), *Webhook.Format.choices],
        required=False,
    )

    field_order = ["url", "events", "format", "language", "name"]


class EditWebhookForm(SavesOnlyChanges, _WebhookForm):
    pass
