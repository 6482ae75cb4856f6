from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in
from arena.leagues.access import organised_league
from arena.leagues.league_api import LeagueView
from arena.translation.phrases import say
from arena.translation.readers import language_of
from arena.web.addresses import site_address
from arena.web.api import paged, valid
from arena.web.converters import ID_PATTERN
from arena.webhooks import services
from arena.webhooks.addresses import MAX_URL_LENGTH
from arena.webhooks.models import Delivery, Webhook


class WebhookSerializer(serializers.ModelSerializer[Webhook]):
    host = serializers.CharField(read_only=True, help_text="All that is shown of its address.")
    events = serializers.ListField()
    language = serializers.CharField(required=False, help_text="`en`, `sr-latn` or `sr`. Yours, if left out.")
    why_disabled = serializers.SerializerMethodField(help_text="If the site has switched it off.")

    class Meta:
        model = Webhook
        fields = [
            *("id", "name", "host", "format", "events", "language"),
            *("is_enabled", "why_disabled", "created_at"),
        ]
        read_only_fields = ["format", "created_at"]

    def get_fields(self) -> dict[str, Any]:
        """Lists the events only now, since the apps declare them after this class is made."""
        kind = serializers.ChoiceField(services.event_choices())
        return super().get_fields() | {"events": serializers.ListField(child=kind, allow_empty=False)}

    def validate_language(self, given: str) -> str:
        return str(serializers.ChoiceField(settings.LANGUAGES).run_validation(given.lower()))

    def get_why_disabled(self, webhook: Webhook) -> str | None:
        return say(webhook.why_disabled) if webhook.why_disabled else None


class NewWebhookSerializer(WebhookSerializer):
    url = serializers.CharField(write_only=True, max_length=MAX_URL_LENGTH)
    format = serializers.ChoiceField(Webhook.Format.choices, required=False, help_text="Or by the address.")
    secret = serializers.CharField(read_only=True, help_text="Signs `json` messages. Shown only now.")
    warning = serializers.SerializerMethodField(help_text="In a private league, what will leave it.")

    class Meta(WebhookSerializer.Meta):
        fields = [*WebhookSerializer.Meta.fields, "url", "secret", "warning"]
        read_only_fields = ["is_enabled", "created_at"]

    def get_warning(self, webhook: Webhook) -> str | None:
        return services.privacy_warning(webhook.league)


class WebhookDeliverySerializer(serializers.ModelSerializer[Delivery]):
    id = serializers.CharField(source="message_id", help_text="The `webhook-id` of a `json` message.")
    state = serializers.CharField(help_text="`pending`, `delivered` or `failed`.")
    outcome = serializers.SerializerMethodField(help_text="How the last try ended.")
    next_try_at = serializers.DateTimeField(allow_null=True)

    class Meta:
        model = Delivery
        fields = ["id", "event", "title", "state", "tries", "outcome", "created_at", "next_try_at"]

    def get_outcome(self, delivery: Delivery) -> str | None:
        return say(delivery.outcome) if delivery.outcome else None


class WebhookViewSet(LeagueView, viewsets.ReadOnlyModelViewSet[Webhook]):
    """The addresses that get a league's events. For its organisers."""

    find_league = staticmethod(organised_league)
    queryset = Webhook.objects.none()
    serializer_class = WebhookSerializer
    lookup_value_regex = ID_PATTERN

    def get_queryset(self) -> QuerySet[Webhook]:
        return self.league.webhooks.all()

    @extend_schema(request=NewWebhookSerializer, responses={201: NewWebhookSerializer})
    def create(self, request: Request, slug: str) -> Response:
        user = signed_in(request)
        given = {"language": language_of(user)} | valid(NewWebhookSerializer(data=request.data))
        made = services.add_webhook(user, self.league, given, site_address(request))
        return Response(NewWebhookSerializer(made).data, 201)

    def partial_update(self, request: Request, slug: str, pk: str) -> Response:
        """Changes its name, events or language, or switches it on or off."""
        webhook = self.get_object()
        given = valid(WebhookSerializer(data=request.data, partial=True))
        return Response(WebhookSerializer(services.change_webhook(signed_in(request), webhook, given)).data)

    def destroy(self, request: Request, slug: str, pk: str) -> Response:
        services.delete_webhook(signed_in(request), self.get_object())
        return Response(status=204)

    @extend_schema(request=None, responses={202: WebhookDeliverySerializer})
    @action(detail=True, methods=["post"])
    def test(self, request: Request, slug: str, pk: str) -> Response:
        """Queues a test message. `deliveries/` then says how it went."""
        return Response(WebhookDeliverySerializer(services.send_test(self.get_object())).data, 202)

    @extend_schema(responses=WebhookDeliverySerializer(many=True))
    @action(detail=True)
    def deliveries(self, request: Request, slug: str, pk: str) -> Response:
        """Its messages of the last 30 days, newest first."""
        return paged(self, self.get_object().deliveries.defer("body"), WebhookDeliverySerializer)
