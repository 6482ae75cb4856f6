from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.accounts.models import User
from arena.grades.milestones import adjusting, planning, practice, submissions
from arena.grades.milestones.selectors import results_of
from arena.grades.milestones.views import require_student
from arena.grades.models import Attempt, Milestone, Result
from arena.grades.points import MAX_POINTS
from arena.leagues.access import require_organiser, require_staff, visible_league
from arena.leagues.league_api import LeagueView
from arena.roster.selectors import CourseStudent, student_of, students
from arena.web.api import NumberField, valid
from arena.web.converters import ID_PATTERN, MAX_ID
from arena.web.refusal import Refusal
from arena.web.time_fields import LocalOrAbsoluteTime


class MilestoneSerializer(serializers.ModelSerializer[Milestone]):
    opponent = serializers.IntegerField(
        source="opponent_id",
        min_value=1,
        max_value=MAX_ID,
        help_text="A house bot, or a bot of the staff's.",
    )
    games = serializers.IntegerField(
        min_value=1,
        max_value=planning.MAX_GAMES,
        default=planning.DEFAULT_GAMES,
        help_text="Rounded up to whole deals.",
    )
    win_share = NumberField(1, default=0.5)
    points = NumberField(MAX_POINTS)
    due_at = LocalOrAbsoluteTime()
    late_days = serializers.IntegerField(min_value=0, max_value=planning.MAX_LATE_DAYS, required=False)
    late_penalty = NumberField(1, required=False, help_text="The share of the points that a late day costs.")
    practices_a_day = serializers.IntegerField(min_value=0, max_value=planning.MAX_PRACTICES, required=False)
    seed_hash = serializers.CharField(source="current_deals.seed_hash", read_only=True)
    seed = serializers.CharField(
        source="current_deals.public_seed", read_only=True, allow_null=True, help_text="Once it is released."
    )

    class Meta:
        model = Milestone
        fields = [
            *("id", "name", "opponent", "games", "win_share", "points", "due_at", "zone"),
            *("late_days", "late_penalty", "practices_a_day", "seed_hash", "seed", "graded_at"),
        ]
        read_only_fields = ["graded_at"]


class AttemptSerializer(serializers.Serializer[Attempt]):
    bot = serializers.IntegerField(source="version.bot_id")
    version = serializers.IntegerField(source="version.number")
    received_at = serializers.DateTimeField()
    sha256 = serializers.CharField()
    games = serializers.IntegerField(source="trial.played", default=0)
    wins = serializers.FloatField(source="trial.wins", default=0)


class MilestoneResultSerializer(serializers.Serializer[Any]):
    member = serializers.CharField(source="person.member", allow_null=True, help_text="Null until they join.")
    student_id = serializers.CharField(source="person.student_id")
    name = serializers.CharField(source="person.name")
    status = serializers.CharField(source="result.status", help_text=", ".join(Result.Status.values))
    points = serializers.FloatField(source="result.points", allow_null=True, help_text="Null while pending.")
    deadline = serializers.DateTimeField(source="result.deadline")
    days_late = serializers.IntegerField(source="result.days_late")
    override = serializers.FloatField(source="result.override", allow_null=True)
    attempts = AttemptSerializer(many=True)


class AboutStudentSerializer(serializers.Serializer[None]):
    member = serializers.CharField(max_length=150, help_text="A username.")
    reason = serializers.CharField(max_length=300, allow_blank=True, default="")


class StudentsExtensionSerializer(AboutStudentSerializer):
    until = LocalOrAbsoluteTime(allow_null=True, help_text="Null takes an extension back.")
    team = serializers.BooleanField(default=False)


class OverrideSerializer(AboutStudentSerializer):
    points = NumberField(MAX_POINTS, allow_null=True, help_text="Null goes by the games again.")
    reason = serializers.CharField(max_length=300)
    above_maximum = serializers.BooleanField(
        default=False, help_text="Confirms more points than the milestone is worth."
    )


class MilestonePinSerializer(serializers.Serializer[None]):
    bot = serializers.IntegerField(min_value=1, max_value=MAX_ID, required=False)
    version = serializers.IntegerField(
        min_value=1,
        max_value=2**31 - 1,
        allow_null=True,
        help_text="Its number. Null goes back to the latest.",
    )


class OutlookSerializer(serializers.Serializer[Any]):
    wins = serializers.FloatField(default=0)
    games = serializers.IntegerField(source="played", default=0)
    chance = serializers.FloatField(default=None, allow_null=True, help_text="Of passing, from 0 to 1.")
    practising = serializers.BooleanField()
    practices_left = serializers.IntegerField()


class MilestoneViewSet(LeagueView, viewsets.ReadOnlyModelViewSet[Milestone]):
    """A league's milestones. Organisers set them, staff adjust results, and students see their own."""

    queryset = Milestone.objects.none()
    serializer_class = MilestoneSerializer
    lookup_value_regex = ID_PATTERN
    find_league = staticmethod(visible_league)

    def get_queryset(self) -> QuerySet[Milestone]:
        return self.league.milestones.all()

    @transaction.atomic
    def create(self, request: Request, slug: str) -> Response:
        require_organiser(viewer(request), self.league)
        given = self._given(MilestoneSerializer(data=request.data))
        return Response(
            MilestoneSerializer(planning.create_milestone(signed_in(request), self.league, given)).data, 201
        )

    @transaction.atomic
    def partial_update(self, request: Request, slug: str, pk: str) -> Response:
        require_organiser(viewer(request), self.league)
        given = self._given(MilestoneSerializer(data=request.data, partial=True))
        planning.edit_milestone(signed_in(request), self.get_object(), given)
        return Response(MilestoneSerializer(self.get_object()).data)

    def destroy(self, request: Request, slug: str, pk: str) -> Response:
        planning.delete_milestone(signed_in(request), self.get_object())
        return Response(status=204)

    @extend_schema(responses=MilestoneResultSerializer(many=True))
    @action(detail=True)
    def results(self, request: Request, slug: str, pk: str) -> Response:
        """A row for each student. A student gets only their own."""
        user, milestone = viewer(request), self.get_object()
        if self.league.is_staffed_by(user):
            people = students(self.league, group=request.query_params.get("group", ""))
        else:
            people = [own] if user and (own := student_of(self.league, user.pk)) else []
        return self.get_paginated_response(_rows(milestone, self.paginate_queryset(people) or []))

    @extend_schema(request=StudentsExtensionSerializer, responses=MilestoneResultSerializer)
    @action(detail=True, methods=["post"])
    def extend(self, request: Request, slug: str, pk: str) -> Response:
        student, sent = self._about_student(StudentsExtensionSerializer(data=request.data))
        adjusting.extend(signed_in(request), self.get_object(), student, **sent)
        return self._result_of(student)

    @extend_schema(request=OverrideSerializer, responses=MilestoneResultSerializer)
    @action(detail=True, methods=["post"])
    def override(self, request: Request, slug: str, pk: str) -> Response:
        student, sent = self._about_student(OverrideSerializer(data=request.data))
        try:
            adjusting.override(signed_in(request), self.get_object(), student, **sent)
        except adjusting.AboveMaximum as doubt:
            advice = _("If you mean it, send above_maximum too.")
            raise Refusal(f"{doubt} {advice}", "points") from None
        return self._result_of(student)

    @extend_schema(request=AboutStudentSerializer, responses=MilestoneResultSerializer)
    @action(detail=True, methods=["post"])
    def regrade(self, request: Request, slug: str, pk: str) -> Response:
        """Grades a student again, as after a disqualification."""
        student, sent = self._about_student(AboutStudentSerializer(data=request.data))
        adjusting.grade_again(signed_in(request), self.get_object(), student, **sent)
        return self._result_of(student)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    @transaction.atomic
    def release(self, request: Request, slug: str, pk: str) -> Response:
        """Publishes the seed, and opens each student's matches to them."""
        adjusting.release(signed_in(request), self.get_object())
        return Response(MilestoneSerializer(self.get_object()).data)

    @extend_schema(request=MilestonePinSerializer, responses=MilestoneResultSerializer)
    @action(detail=True, methods=["post"])
    def pin(self, request: Request, slug: str, pk: str) -> Response:
        """Chooses the version that counts, instead of the latest."""
        user, milestone = signed_in(request), self.get_object()
        require_student(user, self.league)
        sent, chosen = valid(MilestonePinSerializer(data=request.data)), None
        if sent["version"]:
            bot = get_object_or_404(self.league.bots, pk=sent.get("bot"))
            chosen = get_object_or_404(bot.versions, number=sent["version"]).pk
        submissions.pin(user, milestone, chosen)
        return self._result_of(user)

    @extend_schema(request=None, responses=OutlookSerializer)
    @action(detail=True, methods=["get", "post"])
    def practice(self, request: Request, slug: str, pk: str) -> Response:
        """A student's practice games with the version that would count now. POST plays more."""
        user, milestone = viewer(request), self.get_object()
        require_student(user, self.league)
        assert user
        if request.method == "POST":
            practice.practise(user, milestone)
        result = milestone.results.filter(user=user).first() or Result(milestone=milestone, user=user)
        receipt = submissions.version_in(result, timezone.now())
        seen = practice.outlook(milestone, receipt.version) if receipt else None
        state = {
            "practising": bool(receipt and practice.practice_under_way(milestone, receipt.version)),
            "practices_left": practice.practices_left(milestone, user.pk),
        }
        return Response(OutlookSerializer((seen._asdict() if seen else {}) | state).data)

    def _given(self, serializer: MilestoneSerializer) -> dict[str, Any]:
        given = dict(valid(serializer))
        if "opponent_id" in given:
            given["opponent"] = self.league.bots.filter(pk=given.pop("opponent_id")).first()
            if given["opponent"] is None:
                raise Refusal(
                    _("The opponent must be a working house bot or reference bot of this league."), "opponent"
                )
        return given

    def _about_student(self, serializer: AboutStudentSerializer) -> tuple[User, dict[str, Any]]:
        require_staff(viewer(self.request), self.league)
        sent = dict(valid(serializer))
        account = User.objects.filter(username=sent.pop("member")).first()
        if not (account and student_of(self.league, account.pk)):
            raise Refusal(_("No student of this league has that username."), "member")
        return account, sent

    def _result_of(self, user: User) -> Response:
        if (person := student_of(self.league, user.pk)) is None:
            raise Http404
        return Response(_rows(self.get_object(), [person])[0])


def _rows(milestone: Milestone, people: Sequence[CourseStudent]) -> Any:
    results, rows = results_of([milestone], people, with_attempts=True), []
    for person in people:
        result = results[milestone.pk, person.user_id]
        rows.append(
            {"person": person, "result": result, "attempts": result.attempts.all() if result.pk else []}
        )
    return MilestoneResultSerializer(rows, many=True).data
