from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.grades.gradebook import awards
from arena.grades.gradebook.deliveries import deliveries
from arena.grades.gradebook.exports import EXPORTS, FOR_PLATFORMS
from arena.grades.gradebook.table import gradebook
from arena.grades.marks.columns import change_column
from arena.grades.models import GradebookColumn
from arena.grades.points import MAX_POINTS
from arena.leagues.access import require_organiser
from arena.leagues.league_api import LeagueView
from arena.roster.selectors import students
from arena.web.api import NumberField, valid
from arena.web.converters import ID_PATTERN, MAX_ID

_GROUP = OpenApiParameter("group", description="Only this group of the class list.")


class DeliverySerializer(serializers.Serializer[Any]):
    status = serializers.CharField(help_text="arrived, waiting, failed or withheld.")
    text = serializers.CharField()


class CellSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    milestone = serializers.IntegerField(allow_null=True)
    column = serializers.IntegerField(allow_null=True)
    status = serializers.CharField(help_text="A milestone's status, or placed, or marked.")
    points = serializers.FloatField(allow_null=True, help_text="Null while pending.")
    delivery = DeliverySerializer(allow_null=True, help_text="To the learning platform, if there is one.")


class GradebookRowSerializer(serializers.Serializer[Any]):
    member = serializers.CharField(source="person.member", allow_null=True)
    student_id = serializers.CharField(source="person.student_id")
    name = serializers.CharField(source="person.name")
    email = serializers.CharField(source="person.email")
    group = serializers.CharField(source="person.group")
    dropped = serializers.BooleanField(source="person.is_dropped", help_text="Taken off the class list.")
    grades = CellSerializer(many=True)
    total = serializers.FloatField()


class GradebookView(LeagueView):
    """A row for each student, for the league's staff."""

    queryset = GradebookColumn.objects.none()

    @extend_schema(parameters=[_GROUP], responses=GradebookRowSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        people = self.paginate_queryset(students(self.league, group=request.query_params.get("group", "")))
        book, rows = gradebook(self.league, people or [], with_hidden=True), []
        for row, delivered in zip(book.rows, deliveries(self.league, book), strict=True):
            grades = [
                {
                    "name": heading.name,
                    "milestone": heading.milestone and heading.milestone.pk,
                    "column": heading.column and heading.column.pk,
                    "status": cell.status,
                    "points": cell.points,
                    "delivery": delivery,
                }
                for heading, cell, delivery in zip(book.headings, row.cells, delivered, strict=True)
            ]
            rows.append({"person": row.person, "grades": grades, "total": row.total})
        return self.get_paginated_response(GradebookRowSerializer(rows, many=True).data)


class GradebookExportView(LeagueView):
    """The gradebook as a file."""

    @extend_schema(
        operation_id="leagues_gradebook_export",
        parameters=[_GROUP, OpenApiParameter("shape", location=OpenApiParameter.PATH, enum=list(EXPORTS))],
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, shape: str) -> HttpResponse:
        if shape not in EXPORTS:
            raise Http404
        people = students(self.league, group=request.query_params.get("group", ""))
        book = gradebook(self.league, people, with_hidden=shape not in FOR_PLATFORMS)
        return EXPORTS[shape](f"{slug}-gradebook", book)


class ColumnSerializer(serializers.ModelSerializer[GradebookColumn]):
    tournament = serializers.IntegerField(
        source="tournament_id", min_value=1, max_value=MAX_ID, required=False, allow_null=True
    )
    closing_run = serializers.IntegerField(
        source="closing_run_id", min_value=1, max_value=MAX_ID, required=False, allow_null=True
    )
    by_place = serializers.ListField(child=NumberField(MAX_POINTS), max_length=512, required=False)
    for_playing = NumberField(MAX_POINTS, required=False)
    per_house_bot = NumberField(MAX_POINTS, required=False)
    max_points = NumberField(
        MAX_POINTS, required=False, allow_null=True, help_text="Makes it a column of marks."
    )

    class Meta:
        model = GradebookColumn
        fields = [
            "id",
            "name",
            "tournament",
            "closing_run",
            "by_place",
            "for_playing",
            "per_house_bot",
            "settled_at",
            "max_points",
            "published_at",
        ]
        read_only_fields = ["settled_at", "published_at"]


class MarksColumnChangeSerializer(serializers.Serializer[None]):
    name = serializers.CharField(max_length=80, required=False)
    max_points = NumberField(MAX_POINTS, required=False)
    published = serializers.BooleanField(required=False, help_text="Whether students see their marks.")


class ColumnViewSet(LeagueView, viewsets.ReadOnlyModelViewSet[GradebookColumn]):
    """The gradebook's columns of marks, and of points for tournaments and closing runs."""

    queryset = GradebookColumn.objects.none()
    serializer_class = ColumnSerializer
    lookup_value_regex = ID_PATTERN

    def get_queryset(self) -> QuerySet[GradebookColumn]:
        return self.league.gradebook_columns.all()

    def create(self, request: Request, slug: str) -> Response:
        require_organiser(viewer(request), self.league)
        given = valid(ColumnSerializer(data=request.data))
        if given.get("tournament_id"):
            get_object_or_404(self.league.tournaments, pk=given["tournament_id"])
        if given.get("closing_run_id"):
            get_object_or_404(self.league.closing_runs, pk=given["closing_run_id"])
        column = awards.add_column(signed_in(request), self.league, given)
        return Response(ColumnSerializer(get_object_or_404(self.get_queryset(), pk=column.pk)).data, 201)

    @extend_schema(request=MarksColumnChangeSerializer)
    def partial_update(self, request: Request, slug: str, pk: str) -> Response:
        """Renames, resizes, publishes or hides a column of marks."""
        require_organiser(viewer(request), self.league)
        given = valid(MarksColumnChangeSerializer(data=request.data, partial=True))
        return Response(ColumnSerializer(change_column(signed_in(request), self.get_object(), given)).data)

    def destroy(self, request: Request, slug: str, pk: str) -> Response:
        awards.remove_column(signed_in(request), self.get_object())
        return Response(status=204)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def recount(self, request: Request, slug: str, pk: str) -> Response:
        """Recomputes the column's points, and logs each changed grade."""
        awards.count_again(signed_in(request), self.get_object())
        return Response(ColumnSerializer(self.get_object()).data)
