from datetime import timedelta

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from arena.accounts.authentication import signed_in
from arena.jobs.models import Host
from arena.matches.api import MatchSerializer
from arena.matches.selectors import visible_matches
from arena.operations.overview import overview, retry


class LaneSerializer(serializers.Serializer[None]):
    kind = serializers.CharField()
    queued = serializers.IntegerField()
    running = serializers.IntegerField()


class WorkerSerializer(serializers.ModelSerializer[Host]):
    sandboxed = serializers.BooleanField()
    answers = serializers.BooleanField()

    class Meta:
        model = Host
        fields = ["name", "slots", "sandboxed", "languages", "seen_at", "answers"]


class FailedMatchSerializer(MatchSerializer):
    class Meta(MatchSerializer.Meta):
        fields = [*MatchSerializer.Meta.fields, "last_failure"]


class OverviewSerializer(serializers.Serializer[None]):
    queue = LaneSerializer(many=True)
    workers = WorkerSerializer(many=True)
    last_five_minutes = serializers.IntegerField(help_text="Matches finished.")
    last_hour = serializers.IntegerField()
    failed = FailedMatchSerializer(many=True, help_text="The latest. `matches/?status=failed` lists all.")
    failed_count = serializers.IntegerField()
    stranded = serializers.IntegerField(help_text="Queued matches in languages that no one worker runs.")
    backlog_hours = serializers.FloatField(help_text="Of the whole site, on its present workers.")
    more_cores = serializers.IntegerField(help_text="Those that would clear the backlog within an hour.")


class OverviewView(APIView):
    """The queue, throughput and failures of the leagues that you organise, and the workers."""

    permission_classes = [IsAuthenticated]

    @extend_schema(responses=OverviewSerializer)
    def get(self, request: Request) -> Response:
        state = overview(signed_in(request))
        shown = state._asdict() | {"failed": state.failed[:50], "failed_count": state.failed.count()}
        shown |= {
            "backlog_hours": state.backlog.time / timedelta(hours=1),
            "more_cores": state.backlog.more_cores,
        }
        return Response(OverviewSerializer(shown).data)  # type: ignore[arg-type]


class RetryView(APIView):
    """Queues a failed match again. For its league's organisers."""

    @extend_schema(request=None, responses=MatchSerializer)
    def post(self, request: Request, id: int) -> Response:
        matches = visible_matches(signed_in(request))
        retry(signed_in(request), get_object_or_404(matches, pk=id))
        return Response(MatchSerializer(get_object_or_404(matches, pk=id)).data)
