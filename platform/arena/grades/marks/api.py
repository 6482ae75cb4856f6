from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in
from arena.grades.marks import giving, sheets
from arena.grades.marks.columns import marks_column
from arena.grades.marks.headings import find_marks_layout
from arena.grades.marks.selectors import marks_of
from arena.grades.models import Mark
from arena.leagues.league_api import LeagueView
from arena.roster.reading.files import ENCODINGS, read_rows
from arena.roster.selectors import CourseStudent, students
from arena.web.api import valid

MAX_MARKS_AT_ONCE = 200


class AboutMarkedStudentSerializer(serializers.Serializer[Any]):
    student = serializers.CharField(source="person.key", help_text="Names them when you give a mark.")
    member = serializers.CharField(source="person.member", allow_null=True)
    student_id = serializers.CharField(source="person.student_id")
    name = serializers.CharField(source="person.name")


class MarkSerializer(AboutMarkedStudentSerializer):
    points = serializers.FloatField(source="mark.points", allow_null=True)
    comment = serializers.CharField(source="mark.comment")
    revision = serializers.IntegerField(source="mark.revision")


class TypedMarkSerializer(serializers.Serializer[None]):
    student = serializers.CharField(max_length=40)
    points = serializers.CharField(
        max_length=40,
        allow_blank=True,
        allow_null=True,
        required=False,
        help_text="A number. Null or blank is no mark. Left out, it stays as it is.",
    )
    comment = serializers.CharField(
        allow_blank=True, required=False, help_text="Left out, it stays as it is."
    )
    revision = serializers.IntegerField(min_value=0, help_text="That of the mark which you saw.")


class TypedMarksSerializer(serializers.Serializer[None]):
    marks = serializers.ListField(child=TypedMarkSerializer(), max_length=MAX_MARKS_AT_ONCE)


class StoredMarksSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
    marks = MarkSerializer(many=True)


class MarksSheetSerializer(serializers.Serializer[None]):
    file = serializers.FileField(allow_empty_file=True, help_text="CSV or xlsx.")
    dry_run = serializers.BooleanField(
        default=False, help_text="Says what would change, and changes nothing."
    )
    erase_blank = serializers.BooleanField(default=False, help_text="A blank cell erases what is stored.")
    fingerprint = serializers.CharField(
        default="", allow_blank=True, help_text="A dry run's. The import is refused if it would differ."
    )
    encoding = serializers.ChoiceField(
        ENCODINGS, default="", allow_blank=True, help_text="A CSV file's, if it is detected wrongly."
    )


class MarkChangeSerializer(AboutMarkedStudentSerializer):
    points = serializers.FloatField(allow_null=True)
    comment = serializers.CharField()
    old_points = serializers.FloatField(source="mark.points", allow_null=True)
    old_comment = serializers.CharField(source="mark.comment")


class ImportedMarksSerializer(serializers.Serializer[Any]):
    changed = MarkChangeSerializer(many=True)
    unchanged = serializers.IntegerField()
    unmarked = serializers.IntegerField(help_text="The students who have no mark afterwards.")
    skipped_rows = serializers.ListField(
        child=serializers.CharField(), help_text="Totals, titles and the like."
    )
    rounded_rows = serializers.ListField(
        child=serializers.CharField(),
        help_text="Their marks are shown rounded, and read in full.",
    )
    fingerprint = serializers.CharField()


class MarksView(LeagueView):
    """A column's marks, for the league's staff."""

    queryset = Mark.objects.none()

    @extend_schema(parameters=[OpenApiParameter("group")], responses=MarkSerializer(many=True))
    def get(self, request: Request, slug: str, id: int) -> Response:
        column = marks_column(self.league, id)
        everyone = students(self.league, group=request.query_params.get("group", ""))
        people = list(self.paginate_queryset(everyone) or [])
        marks = marks_of([column], people)
        rows = _rows((each, marks[column.pk, each.key]) for each in people)
        return self.get_paginated_response(MarkSerializer(rows, many=True).data)

    @extend_schema(
        request=TypedMarksSerializer, responses={200: StoredMarksSerializer, 409: StoredMarksSerializer}
    )
    def put(self, request: Request, slug: str, id: int) -> Response:
        """Stores the marks sent, and leaves the others. 409 gives those that were changed meanwhile."""
        column = marks_column(self.league, id)
        sent = valid(TypedMarksSerializer(data=request.data))["marks"]
        typed = [_typed(each) for each in sent]
        try:
            return _stored(_("Saved."), giving.give_marks(signed_in(request), column, typed), 200)
        except giving.ChangedMeanwhile as conflict:
            return _stored(str(conflict), conflict.marks, 409)

    @extend_schema(request=MarksSheetSerializer, responses=ImportedMarksSerializer)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Imports a sheet."""
        column = marks_column(self.league, id)
        sent = valid(MarksSheetSerializer(data=request.data))
        rows = read_rows(sent["file"].read(), sent["encoding"])
        layout, erase_blank = find_marks_layout(rows, column.name), sent["erase_blank"]
        if sent["dry_run"]:
            outcome = sheets.outcome_of(column, rows, layout, erase_blank=erase_blank)
        else:
            outcome = sheets.import_marks(
                signed_in(request),
                column,
                rows,
                layout,
                erase_blank=erase_blank,
                previewed=sent["fingerprint"],
            )
        summary = {
            "changed": outcome.changed,
            "unchanged": outcome.unchanged,
            "unmarked": len(outcome.unmarked),
            "skipped_rows": [row.number for row in outcome.skipped],
            "rounded_rows": [each.row for each in outcome.rounded],
            "fingerprint": outcome.fingerprint,
        }
        return Response(ImportedMarksSerializer(summary).data)


def _typed(sent: dict[str, Any]) -> giving.TypedMark:
    points = (sent["points"] or "") if "points" in sent else None
    return giving.TypedMark(sent["student"], points, sent.get("comment"), sent["revision"])


def _rows(marks: Iterable[tuple[CourseStudent, Mark]]) -> list[dict[str, Any]]:
    return [{"person": person, "mark": mark} for person, mark in marks]


def _stored(detail: str, marks: Iterable[tuple[CourseStudent, Mark]], status: int) -> Response:
    return Response(StoredMarksSerializer({"detail": detail, "marks": _rows(marks)}).data, status)
