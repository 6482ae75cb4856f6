from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in
from arena.leagues.league_api import LeagueView
from arena.roster.importing import Options, changes_for, import_students
from arena.roster.models import Student
from arena.roster.reading.files import ENCODINGS, read_rows
from arena.roster.reading.students import find_layout, read_students
from arena.web.api import paged, valid


class ListedSerializer(serializers.ModelSerializer[Student]):
    name = serializers.CharField(help_text="The given name first.")

    class Meta:
        model = Student
        fields = ["student_id", "name", "email", "group"]


class StudentSerializer(ListedSerializer):
    member = serializers.CharField(allow_null=True)
    invitation = serializers.SerializerMethodField(help_text="The personal link.")

    class Meta(ListedSerializer.Meta):
        fields = [*ListedSerializer.Meta.fields, "member", "invitation"]

    def get_invitation(self, student: Student) -> str:
        return str(self.context["request"].build_absolute_uri(student.invitation_path))


class ImportSerializer(serializers.Serializer[None]):
    file = serializers.FileField(allow_empty_file=True, help_text="CSV or xlsx.")
    dry_run = serializers.BooleanField(
        default=False, help_text="Says what would change, and changes nothing."
    )
    remove_absent = serializers.BooleanField(
        default=False, help_text="Drops the students whom the file lacks."
    )
    erase_blank = serializers.BooleanField(default=False, help_text="A blank cell erases what is stored.")
    accept_corrections = serializers.BooleanField(
        default=False, help_text="Another name under a known id, or another id for a known name, corrects it."
    )
    encoding = serializers.ChoiceField(
        ENCODINGS, default="", allow_blank=True, help_text="A CSV file's, if it is detected wrongly."
    )


class DifferenceSerializer(serializers.Serializer[Any]):
    field = serializers.CharField()
    old = serializers.CharField()
    new = serializers.CharField()


class ChangedSerializer(serializers.Serializer[Any]):
    student_id = serializers.CharField(source="student.student_id")
    name = serializers.CharField(source="student.name")
    email = serializers.CharField(source="student.email")
    group = serializers.CharField(source="student.group")
    differences = DifferenceSerializer(many=True)


class ImportedSerializer(serializers.Serializer[Any]):
    added = ListedSerializer(many=True, help_text="New, or back on the list.")
    changed = ChangedSerializer(many=True)
    unchanged = serializers.IntegerField()
    absent = ListedSerializer(many=True, help_text="On the list, but not in the file.")
    skipped_rows = serializers.ListField(
        child=serializers.CharField(), help_text="Totals, titles and the like."
    )


class RosterView(LeagueView):
    """The class list, for the league's staff."""

    queryset = Student.objects.none()

    @extend_schema(responses=StudentSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return paged(self, self.league.roster.enrolled().select_related("user"), StudentSerializer)

    @extend_schema(request=ImportSerializer, responses=ImportedSerializer)
    def post(self, request: Request, slug: str) -> Response:
        sent = valid(ImportSerializer(data=request.data))
        rows = read_rows(sent["file"].read(), sent["encoding"])
        read, options = (
            read_students(rows, find_layout(rows)),
            Options(*(sent[name] for name in Options._fields)),
        )
        if sent["dry_run"]:
            changes = changes_for(self.league, read, options)
        else:
            changes = import_students(signed_in(request), self.league, read, options)
        summary = {
            "added": [*changes.added, *changes.restored],
            "unchanged": len(changes.unchanged),
            "skipped_rows": [row.number for row in read.skipped],
        }
        return Response(ImportedSerializer(changes._asdict() | summary).data)
