from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import viewer
from arena.leagues.league_api import LeagueView
from arena.similarity.models import SimilarityReport
from arena.similarity.report import compare_soon, latest_report
from arena.similarity.selectors import shown_groups


class AlikeVersionSerializer(serializers.Serializer[Any]):
    bot = serializers.IntegerField(source="version.bot_id")
    version = serializers.IntegerField(source="version.number")
    owner = serializers.CharField(source="version.bot.owner_name")
    league = serializers.CharField(source="version.bot.league.slug")
    uploaded_at = serializers.DateTimeField(source="version.created_at")


class GroupMemberSerializer(serializers.Serializer[Any]):
    own = AlikeVersionSerializer(
        allow_null=True, help_text="Null in an earlier league that you are not staff of."
    )
    closest = AlikeVersionSerializer(allow_null=True)
    overlap = serializers.FloatField()
    identical = serializers.BooleanField()


class AlikeGroupSerializer(serializers.Serializer[Any]):
    members = GroupMemberSerializer(many=True, help_text="In the order of upload.")


class SimilarityView(LeagueView):
    """The groups of the last similarity report. POST has a worker make a new one."""

    queryset = SimilarityReport.objects.none()

    @extend_schema(responses=AlikeGroupSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        report = latest_report(self.league)
        groups = shown_groups(
            viewer(request), self.league, self.paginate_queryset(report.groups if report else []) or []
        )
        response = self.get_paginated_response(
            AlikeGroupSerializer([{"members": each} for each in groups], many=True).data
        )
        response.data["made_at"] = report and report.ended_at
        return response

    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, slug: str) -> Response:
        compare_soon(self.league)
        return Response(status=202)
