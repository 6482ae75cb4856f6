from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in
from arena.leagues.access import organised_league
from arena.leagues.league_api import LeagueView
from arena.rehearsals import clock, making, selectors
from arena.rehearsals.models import Rehearsal
from arena.web.api import valid


class ComingDeadlineSerializer(serializers.Serializer[Any]):
    at = serializers.DateTimeField()
    name = serializers.CharField(help_text="Of its milestone or tournament.")
    what = serializers.CharField(source="label")


class RehearsalSerializer(serializers.Serializer[Any]):
    league = serializers.SlugField(help_text="The rehearsal's own.")
    step = serializers.IntegerField(help_text="How many deadlines it has been moved past.")
    deadlines = ComingDeadlineSerializer(many=True)
    bots_being_checked = serializers.IntegerField()
    students_being_graded = serializers.IntegerField()
    tournaments_under_way = serializers.IntegerField()


class AdvanceSerializer(serializers.Serializer[None]):
    step = serializers.IntegerField(min_value=0, default=None, help_text="It is refused at any other step.")


def _described(rehearsal: Rehearsal, status: int = 200) -> Response:
    league = rehearsal.league
    facts = {"league": league.slug, "step": rehearsal.step, "deadlines": selectors.coming_deadlines(league)}
    return Response(RehearsalSerializer(facts | selectors.progress_of(league)._asdict()).data, status)


class _OrganisersView(LeagueView):
    find_league = staticmethod(organised_league)

    def rehearsal(self) -> Rehearsal:
        """Finds the rehearsal that this league is, or else the sender's rehearsal of it."""
        if self.league.is_rehearsal:
            return selectors.rehearsal_in(self.league)
        if (found := selectors.rehearsal_of(self.league, signed_in(self.request))) is None:
            raise Http404(_("You have no rehearsal of this league."))
        return found


class RehearsalView(_OrganisersView):
    """A private copy of the league with a made-up class, for its organisers."""

    @extend_schema(responses=RehearsalSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return _described(self.rehearsal())

    @extend_schema(request=None, responses={201: RehearsalSerializer})
    def post(self, request: Request, slug: str) -> Response:
        return _described(making.make_rehearsal(signed_in(request), self.league)[0], 201)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        making.delete_rehearsal(signed_in(request), self.rehearsal())
        return Response(status=204)


class AdvanceView(_OrganisersView):
    @extend_schema(request=AdvanceSerializer, responses=RehearsalSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Moves the rehearsal past its next deadline."""
        rehearsal, step = self.rehearsal(), valid(AdvanceSerializer(data=request.data))["step"]
        clock.pass_next_deadline(signed_in(request), rehearsal, step)
        return _described(rehearsal)
