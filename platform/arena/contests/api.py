"""The routes that every kind of contest has."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from arena.accounts.authentication import signed_in, viewer
from arena.contests import admitting, announcing, selectors
from arena.contests.editing import change_page
from arena.contests.kinds import Contest
from arena.contests.league_contest import LeagueContest
from arena.contests.logos import logo_from
from arena.contests.models import Announcement, Application, Page
from arena.web.api import paged, valid
from arena.web.converters import MAX_ID


class PageSerializer(serializers.ModelSerializer[Page]):
    logo = serializers.FileField(
        write_only=True, required=False, allow_null=True, help_text="Null removes it."
    )
    logo_url = serializers.CharField(read_only=True)
    terms_hash = serializers.CharField(read_only=True, help_text="Send it as `accept` to accept these terms.")
    this_date_only = serializers.BooleanField(
        write_only=True, required=False, help_text="Otherwise every coming date of its series changes."
    )

    class Meta:
        model = Page
        fields = ["text", "terms", "terms_hash", "needs_approval", "logo", "logo_url", "this_date_only"]


class AnnouncementSerializer(serializers.ModelSerializer[Announcement]):
    class Meta:
        model = Announcement
        fields = ["id", "title", "text", "created_at", "edited_at"]
        read_only_fields = ["created_at", "edited_at"]


class ApplicationSerializer(serializers.ModelSerializer[Application]):
    member = serializers.CharField(source="user.username")

    class Meta:
        model = Application
        fields = ["id", "member", "bot", "message", "created_at", "state", "reason", "decided_at"]
        validators: list[Any] = []


class AdmissionSerializer(serializers.Serializer[Any]):
    accept = serializers.CharField(default="", write_only=True, help_text="The page's `terms_hash`.")
    bot = serializers.IntegerField(min_value=1, max_value=MAX_ID, required=False, write_only=True)
    message = serializers.CharField(default="", allow_blank=True, write_only=True)
    admitted = serializers.BooleanField(read_only=True, help_text="False while it waits for approval.")


class WithdrawalSerializer(serializers.Serializer[Any]):
    bot = serializers.IntegerField(min_value=1, max_value=MAX_ID, required=False)


class DecisionSerializer(serializers.Serializer[Any]):
    approve = serializers.BooleanField()
    reason = serializers.CharField(default="", allow_blank=True)


class ContestView(GenericAPIView[Any]):
    kind: type[Contest] = LeagueContest
    key_name = "slug"
    """The part of the route that holds the contest's key."""

    def visible(self) -> Page:
        return selectors.visible_page(viewer(self.request), self.kind, self.kwargs[self.key_name])

    def organised(self) -> Page:
        return selectors.organised_page(viewer(self.request), self.kind, self.kwargs[self.key_name])


class PageView(ContestView):
    """The organisers' text, logo and conditions of entry."""

    serializer_class = PageSerializer

    def get(self, request: Request, **path: Any) -> Response:
        return Response(PageSerializer(self.visible()).data)

    def patch(self, request: Request, **path: Any) -> Response:
        page, given = self.organised(), valid(PageSerializer(data=request.data, partial=True))
        if "logo" in given:
            given["logo"] = logo_from(given["logo"]) if given["logo"] else b""
        return Response(PageSerializer(change_page(signed_in(request), page, given)).data)


class AnnouncementsView(ContestView):
    """Announcements, newest first. A new one is told to the members, or to a tournament's entrants."""

    queryset = Announcement.objects.none()
    serializer_class = AnnouncementSerializer

    @extend_schema(responses=AnnouncementSerializer(many=True))
    def get(self, request: Request, **path: Any) -> Response:
        return paged(self, selectors.announcements_of(self.visible()), AnnouncementSerializer)

    @extend_schema(responses={201: AnnouncementSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        page, given = self.organised(), valid(AnnouncementSerializer(data=request.data))
        made = announcing.announce(signed_in(request), page, given["title"], given.get("text", ""))
        return Response(AnnouncementSerializer(made).data, 201)


class AdmissionView(ContestView):
    """Accepts the terms, and joins the league or enters `bot`; or applies, where approval is needed."""

    serializer_class = AdmissionSerializer

    def post(self, request: Request, **path: Any) -> Response:
        page, given = self.visible(), valid(AdmissionSerializer(data=request.data))
        names_a_bot = page.contest.takes_bots and "bot" in given
        bot = get_object_or_404(page.league.bots, pk=given["bot"]) if names_a_bot else None
        applied = admitting.enter(signed_in(request), page, given["accept"], bot, given["message"])
        return Response({"admitted": applied is None})


class WithdrawalView(ContestView):
    """Takes back your application while it waits. In a tournament, it is the one for `bot`."""

    serializer_class = WithdrawalSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request, **path: Any) -> Response:
        page, given = self.visible(), valid(WithdrawalSerializer(data=request.data))
        admitting.withdraw(signed_in(request), page, given.get("bot") if page.contest.takes_bots else None)
        return Response(status=204)


class ApplicationsView(ContestView):
    """For organisers: the applications, those that wait first."""

    queryset = Application.objects.none()
    serializer_class = ApplicationSerializer
    permission_classes = [IsAuthenticated]

    @extend_schema(responses=ApplicationSerializer(many=True))
    def get(self, request: Request, **path: Any) -> Response:
        return paged(self, selectors.applications_to(self.organised()), ApplicationSerializer)


class DecisionView(ContestView):
    """Approves or declines an application."""

    serializer_class = DecisionSerializer

    @extend_schema(responses=ApplicationSerializer)
    def post(self, request: Request, number: int, **path: Any) -> Response:
        application = get_object_or_404(selectors.applications_to(self.organised()), pk=number)
        given = valid(DecisionSerializer(data=request.data))
        decided = admitting.decide(signed_in(request), application, **given)
        return Response(ApplicationSerializer(decided).data)
