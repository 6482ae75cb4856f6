from typing import Any

from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from arena.accounts.authentication import signed_in
from arena.replays.analyses.selectors import analysed_version, latest_analysis, opponents_in
from arena.replays.analyses.services import ask_for_analysis
from arena.replays.models import Analysis


class AnalysisSerializer(serializers.ModelSerializer[Analysis]):
    opponents = serializers.SerializerMethodField(
        help_text="The hardest first: `bot`, `games`, `rounds`, and the sums `own` and `theirs`."
    )

    class Meta:
        model = Analysis
        fields = ["status", "created_at", "games", "opponents", "reviewed", "mistakes"]

    def get_opponents(self, analysis: Analysis) -> list[dict[str, Any]]:
        return [{"bot": bot.pk, **account.to_json()} for bot, account in opponents_in(analysis)]


class AnalysisView(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses=AnalysisSerializer)
    def get(self, request: Request, id: int, number: int) -> Response:
        """Where a version of yours loses, as it was last worked out."""
        analysis = latest_analysis(analysed_version(signed_in(request), id, number))
        if analysis is None:
            raise NotFound(gettext("Nobody has asked where this version loses."))
        return Response(AnalysisSerializer(analysis).data)

    @extend_schema(request=None, responses={202: AnalysisSerializer})
    def post(self, request: Request, id: int, number: int) -> Response:
        """Queues a new analysis, unless the last one is up to date."""
        analysis = ask_for_analysis(signed_in(request), analysed_version(signed_in(request), id, number))
        return Response(AnalysisSerializer(analysis).data, 202)
