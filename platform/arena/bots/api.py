from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers, viewsets
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.bots.models import Bot, Version
from arena.bots.uploading import upload
from arena.leagues.api import league_named
from arena.leagues.models import DEFAULT_SLUG, League
from arena.web.converters import ID_PATTERN
from arena.web.refusal import Refusal


class VersionSerializer(serializers.ModelSerializer[Version]):
    language = serializers.CharField(source="source.language")

    class Meta:
        model = Version
        fields = ["number", "status", "language", "created_at", "error"]


class BotSerializer(serializers.ModelSerializer[Bot]):
    owner = serializers.CharField(source="owner_name")
    league = serializers.CharField(source="league.slug")
    active_version = serializers.IntegerField(source="active_version.number", default=None)
    versions = VersionSerializer(many=True)

    class Meta:
        model = Bot
        fields = ["id", "name", "owner", "league", "active_version", "versions"]

    def to_representation(self, instance: Bot) -> dict[str, Any]:
        data = super().to_representation(instance)
        if not instance.confides_in(viewer(self.context["request"])):
            for version in data["versions"]:
                del version["error"]
        return data


class UploadSerializer(serializers.Serializer[None]):
    name = serializers.CharField()
    file = serializers.FileField(allow_empty_file=True)
    league = serializers.CharField(allow_blank=True, default="")

    def validate_league(self, slug: str) -> League:
        try:
            return league_named(slug or DEFAULT_SLUG)
        except NotFound as error:
            raise Refusal(str(error), "league") from None


class BotViewSet(viewsets.ReadOnlyModelViewSet[Bot]):
    serializer_class = BotSerializer
    lookup_value_regex = ID_PATTERN

    def get_queryset(self) -> QuerySet[Bot]:
        bots = Bot.objects.select_related("owner", "league", "active_version").prefetch_related(
            "versions__source"
        )
        slug = self.request.query_params.get("league")
        return bots.filter(league=league_named(slug)) if slug and self.action == "list" else bots

    def create(self, request: Request) -> Response:
        form = UploadSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        sent = form.validated_data
        file = sent["file"]
        version, _ = upload(signed_in(request), sent["league"], sent["name"], file.name, file.read())
        return Response(self.get_serializer(self.get_queryset().get(pk=version.bot_id)).data, 201)
