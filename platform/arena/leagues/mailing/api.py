"""API routes for a person's notices, and for their choices of which they get."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from arena.accounts.authentication import signed_in
from arena.leagues.mailing.choices import change_choices, choices_of, listed_kinds
from arena.leagues.models import Notice, NoticeChoices
from arena.leagues.notices import unread_notices
from arena.translation.phrases import say
from arena.web.api import valid


class NoticeSerializer(serializers.ModelSerializer[Notice]):
    text = serializers.SerializerMethodField()

    class Meta:
        model = Notice
        fields = ["id", "kind", "title", "text", "path", "created_at"]

    def get_text(self, notice: Notice) -> str:
        return say(notice.text)


class NoticesView(generics.ListAPIView[Notice]):
    """Your unread notices, newest first."""

    queryset = Notice.objects.none()
    serializer_class = NoticeSerializer
    permission_classes = [IsAuthenticated]
    filter_backends = ()

    def get_queryset(self) -> QuerySet[Notice]:
        return unread_notices(signed_in(self.request))


class NoticeChoicesSerializer(serializers.Serializer[Any]):
    shown = serializers.DictField(child=serializers.BooleanField(), help_text="For each kind of news.")
    mailed = serializers.DictField(child=serializers.BooleanField(), help_text="For each kind of notice.")
    digest_only = serializers.BooleanField(help_text="All mail waits for the digest, not only news.")

    def validate_shown(self, given: dict[str, bool]) -> dict[str, bool]:
        return _among(given, [each.name for each in listed_kinds() if each.is_news])

    def validate_mailed(self, given: dict[str, bool]) -> dict[str, bool]:
        return _among(given, [each.name for each in listed_kinds()])


def _among(given: dict[str, bool], names: list[str]) -> dict[str, bool]:
    if given.keys() - set(names):
        raise serializers.ValidationError(_("The kinds are: %(names)s.") % {"names": ", ".join(names)})
    return given


class NoticeChoicesView(APIView):
    """Which kinds of notice you get, and which of them by mail."""

    permission_classes = [IsAuthenticated]

    @extend_schema(responses=NoticeChoicesSerializer)
    def get(self, request: Request) -> Response:
        return _answer(choices_of(signed_in(request).pk))

    @extend_schema(request=NoticeChoicesSerializer, responses=NoticeChoicesSerializer)
    def patch(self, request: Request) -> Response:
        """Changes the kinds that are named, and no others."""
        sent = {"shown": {}, "mailed": {}} | valid(NoticeChoicesSerializer(data=request.data, partial=True))
        return _answer(change_choices(signed_in(request), **sent))


def _answer(choices: NoticeChoices) -> Response:
    kinds = listed_kinds()
    return Response(
        {
            "shown": {each.name: each.name not in choices.muted for each in kinds if each.is_news},
            "mailed": {each.name: each.name not in choices.unmailed for each in kinds},
            "digest_only": choices.digest_only,
        }
    )
