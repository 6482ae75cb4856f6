from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in
from arena.leagues.league_api import LeagueView
from arena.lti import courses
from arena.lti.selectors import CourseStatus, course_status
from arena.web.api import valid


class CourseStatusSerializer(serializers.Serializer[Any]):
    platform = serializers.CharField(source="course.platform.name")
    course = serializers.CharField(source="course.title")
    listed_at = serializers.DateTimeField(source="course.listed_at", allow_null=True)
    students = serializers.IntegerField()
    unmatched = serializers.SerializerMethodField(
        help_text="The students whose row the staff have yet to choose, on the site."
    )
    arrived = serializers.IntegerField(help_text="The grades that the platform holds as they are here.")
    owed = serializers.IntegerField(help_text="The grades that it has yet to get.")
    problems = serializers.ListField(child=serializers.CharField())

    def get_unmatched(self, status: CourseStatus) -> int:
        return len(status.unmatched)


class ExchangeSerializer(serializers.Serializer[None]):
    send_all_again = serializers.BooleanField(default=False, help_text="Also the grades that have arrived.")


class CourseView(LeagueView):
    """The course in a learning platform that the league is connected to, for its staff."""

    @extend_schema(responses=CourseStatusSerializer)
    def get(self, request: Request, slug: str) -> Response:
        if (course := courses.course_of(self.league)) is None:
            raise Http404(str(courses.Disconnected()))
        return Response(CourseStatusSerializer(course_status(course)).data)

    @extend_schema(request=ExchangeSerializer, responses={202: None})
    def post(self, request: Request, slug: str) -> Response:
        """Has the list read, and refused grades tried again, at once."""
        courses.exchange_now(signed_in(request), self.league, **valid(ExchangeSerializer(data=request.data)))
        return Response(status=202)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Disconnects the league. For its organisers."""
        courses.disconnect(signed_in(request), self.league)
        return Response(status=204)
