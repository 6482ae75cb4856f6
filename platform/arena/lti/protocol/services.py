"""A course's services: its list of members, and its gradebook."""

from datetime import datetime
from typing import Any, cast
from urllib.parse import urljoin, urlsplit

from pylti1p3.assignments_grades import AssignmentsGradesService, TAssignmentsGradersData
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem as PlatformsLineItem
from pylti1p3.names_roles import NamesRolesProvisioningService
from pylti1p3.service_connector import ServiceConnector, TServiceConnectorResponse
from requests.utils import parse_header_links

from arena.lti import phrases
from arena.lti.models import Course, LineItem, SentScore
from arena.lti.people import Person, read_person
from arena.lti.protocol.http import PlatformError, PlatformSession, asking_the_platform, refusal, words_of
from arena.lti.protocol.keys import registration_of

COLUMNS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
SCORES_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
MEMBERS_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
_LINE_ITEM_TYPE = "application/vnd.ims.lis.v2.lineitem+json"
_MAX_PAGES = 1000
# Otherwise Canvas counts each score as a new attempt by the student, and a late one.
_NO_NEW_ATTEMPT = {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}


class _Connector(ServiceConnector):
    """Keeps its tokens to itself. The library's cache would share them among hosted Canvas sites."""

    def __init__(self, course: Course, session: PlatformSession) -> None:
        super().__init__(registration_of(course.platform), session)
        self._tokens: dict[str, str] = {}
        self._pages_followed = 0

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        return self._tokens.get(scope_key)

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token

    def get_access_token(self, scopes: Any) -> str:
        try:
            return super().get_access_token(scopes)
        except LtiServiceException as error:
            said = {"status": error.response.status_code, "words": words_of(error.response)}
            is_down = error.response.status_code >= 500
            raise PlatformError(
                (phrases.PLATFORM_REFUSED if is_down else phrases.PLATFORM_GAVE_NO_ACCESS)(**said)
            ) from error

    def make_service_request(self, scopes: Any, url: str, **options: Any) -> TServiceConnectorResponse:
        """Also finds a next page whose `rel` has no quotes, which the library misses."""
        options["case_insensitive_headers"] = True
        answer = super().make_service_request(scopes, url, **options)
        links = parse_header_links(answer["headers"].get("Link", ""))
        following = next((urljoin(url, each["url"]) for each in links if each.get("rel") == "next"), None)
        if following:
            self._pages_followed += 1
            if urlsplit(following).hostname != urlsplit(url).hostname or self._pages_followed > _MAX_PAGES:
                raise LtiException("The pages lead to another host, or never end.")
        answer["next_page_url"] = following
        return answer


class CourseServices:
    """Each method raises PlatformError."""

    def __init__(self, course: Course, session: PlatformSession) -> None:
        self._course, self._session, self._connector = course, session, _Connector(course, session)
        offered = cast(
            TAssignmentsGradersData, {"scope": course.grade_scopes, "lineitems": course.line_items_url}
        )
        self._grades = AssignmentsGradesService(self._connector, offered)

    def members(self) -> list[Person]:
        """Reads every page of the course's active members."""
        url: str | None = self._course.members_url
        if not url:
            raise PlatformError(phrases.NO_MEMBERS_SERVICE())
        service, people = NamesRolesProvisioningService(self._connector, {"context_memberships_url": url}), []
        with asking_the_platform():
            while url:
                page = service.get_nrps_data(url)
                people += [
                    read_person(each["user_id"], each["roles"], each, each.get("lis_person_sourcedid"))
                    for each in page["body"]["members"]
                    if each.get("status", "Active") == "Active"
                ]
                url = page["next_page_url"]
        return people

    def require_gradebook(self) -> None:
        if not (
            self._course.line_items_url and self._grades.can_put_grade() and self._grades.can_read_lineitem()
        ):
            raise PlatformError(phrases.NO_GRADE_SERVICE())

    def find_column(self, item: LineItem) -> str:
        """Returns the address of the column with this item's tag, or "" if there is none."""
        with asking_the_platform():
            found = self._grades.find_lineitem_by_tag(item.tag)
            return _address_of(found) if found else ""

    def make_column(self, item: LineItem) -> str:
        if not self._grades.can_create_lineitem():
            raise PlatformError(phrases.MAY_NOT_MAKE_COLUMNS(), 403)
        column = PlatformsLineItem().set_tag(item.tag).set_label(item.label).set_score_maximum(item.maximum)
        with asking_the_platform():
            return _address_of(self._grades.create_lineitem(column))

    def change_column(self, item: LineItem, label: str, maximum: float) -> None:
        """Sends what has changed here, and keeps what was set on the platform. The library has no PUT."""
        if not self._grades.can_create_lineitem():
            raise PlatformError(phrases.MAY_NOT_MAKE_COLUMNS(), 403)
        scopes = self._course.grade_scopes
        with asking_the_platform():
            column: Any = self._connector.make_service_request(scopes, item.url, accept=_LINE_ITEM_TYPE)[
                "body"
            ]
            if label != item.label:
                column["label"] = label
            if maximum != item.maximum:
                column["scoreMaximum"] = maximum
            token = self._connector.get_access_token(scopes)
            headers = {
                "Authorization": f"Bearer {token}",
                "Content-Type": _LINE_ITEM_TYPE,
                "Accept": _LINE_ITEM_TYPE,
            }
            response = self._session.put(item.url, json=column, headers=headers)
        if not response.ok:
            raise refusal(response)

    def send_score(self, score: SentScore) -> None:
        grade = Grade().set_user_id(score.member.subject).set_timestamp(_timestamp(score.tried_at))
        grade.set_extra_claims(_NO_NEW_ATTEMPT)
        if score.points is None or score.maximum is None:
            grade.set_activity_progress("Initialized").set_grading_progress("NotReady").set_comment("")
        else:  # Moodle blanks a score that is anything but FullyGraded
            grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")
            grade.set_score_given(score.points).set_score_maximum(score.maximum).set_comment(score.comment)
        with asking_the_platform():
            self._grades.put_grade(grade, PlatformsLineItem().set_id(score.line_item.url))


def _address_of(column: PlatformsLineItem) -> str:
    if not isinstance(url := column.get_id(), str) or not url.isprintable():
        raise LtiException("A line item has no id.")
    return url


def _timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")  # the library's own format drops the fraction
