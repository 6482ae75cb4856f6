"""A learning platform on loopback. Its tokens, launches and services are lti1p3platform's.

That library has no Dynamic Registration, storage or pages, so those are here. So are the habits of Moodle and
of Canvas, as their sources show them.
"""

import functools
import html
import json
import threading
from dataclasses import dataclass
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from jwcrypto.jwk import JWK
from lti1p3platform.exceptions import LineItemNotFoundException, LtiException, LtiServiceException
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

LEARNER = "http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"
INSTRUCTOR = "http://purl.imsglobal.org/vocab/lis/v2/membership#Instructor"
ASSISTANT = "http://purl.imsglobal.org/vocab/lis/v2/membership/Instructor#TeachingAssistant"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
PAGE_SIZE = 2


@functools.cache
def key_pair(number):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(private_key=True, password=None).decode(), key.export_to_pem().decode()


@dataclass
class Participant:
    name: str
    roles: tuple = (LEARNER,)
    email: str = ""
    student_id: str = ""
    status: str = "Active"


class Sent(Request):
    def build_metadata(self, request):
        return request


class Settings(Registration):
    def get_kid(self):
        return self.get_jwks()[0]["kid"]  # the same, without the slow reading of the private key


class Config(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self):
        return self._registration


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


def page_of(items, page):
    end = int(page) * PAGE_SIZE
    return {"content": items[end - PAGE_SIZE : end], "has_next": end < len(items)}


class Members(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context(self.site.context_id, "ALG", self.site.title)

    def get_member_data_page(self, page=1, limit=None):
        members = [
            {
                "user_id": subject,
                "roles": list(each.roles),
                "status": each.status,
                **self.site.details(subject),
            }
            for subject, each in self.site.people.items()
        ]
        return page_of(members, page)


class Grades(AssignmentsGradesService):
    def find_lineitems(self, page=1, limit=None):
        return page_of(list(self.site.columns.values()), page)

    def find_lineitem(self, line_item_id):
        if line_item_id not in self.site.columns:
            raise LineItemNotFoundException
        return self.site.columns[line_item_id]

    def create_lineitem(self, creation_data):
        return self.site.add_column(creation_data)

    def update_lineitem(self, update_data):
        column = self.find_lineitem(update_data["id"])
        column.update(update_data | {"id": column["id"]})
        return column

    def update_score(self, line_item_id, score):
        self.find_lineitem(line_item_id)
        site, is_canvas = self.site, self.site.product == "canvas"
        site.scores_received.append(score)
        person = site.people.get(score["userId"])
        if not person or LEARNER not in person.roles:
            raise LtiServiceException(
                "User not found in course or is not a student", 422 if is_canvas else 400
            )
        if old := site.scores.get((line_item_id, score["userId"])):
            before, now = (datetime.fromisoformat(each["timestamp"]).timestamp() for each in (old, score))
            if is_canvas and now < before:
                raise LtiServiceException("Provided timestamp is before the last one", 400)
            if not is_canvas and int(now) <= int(before):
                return UpdateScoreStatus.OLD_TIMESTAMP
        is_graded = score["gradingProgress"] == "FullyGraded"
        site.scores[line_item_id, score["userId"]] = score if is_graded else score | {"scoreGiven": None}
        return UpdateScoreStatus.SUCCESS

    def delete_lineitem(self, line_item_id):
        raise AssertionError("The site never deletes a column.")

    def get_results(self, line_item_id):
        raise AssertionError("The site has not asked to read results.")


class LearningPlatform:
    """One course. Its host is `localhost`, which for a browser is another site than 127.0.0.1."""

    def __init__(self, product="moodle", client_id="client-1", issuer=None):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.site = self
        self.url = f"http://localhost:{self._server.server_port}"
        self.product, self.client_id, self.issuer = product, client_id, issuer or self.url
        self.context_id, self.title, self.key_number = "course-7", "Algoritmi 2026", 0
        self.people, self.activities, self.tool = {}, [], None
        self.tools_keys = lambda: None
        """Gives the site's keys where there is no server to fetch them from."""
        self.clear_gradebook()

    def clear_gradebook(self):
        self.columns, self.scores, self.scores_received, self.requests = {}, {}, [], []
        self.is_down, self.loses_answers, self._columns_made = False, False, 0

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def gradebook(self):
        """Gives the points by column and subject, scaled to the column as a platform does."""
        columns, scores = self.columns.copy(), self.scores.copy()  # the server's threads add to them
        found = {each["label"]: {} for each in columns.values()}
        for (number, subject), score in scores.items():
            if (column := columns.get(number)) and score.get("scoreGiven") is not None:
                scale = column["scoreMaximum"] / score["scoreMaximum"]
                found[column["label"]][subject] = score["scoreGiven"] * scale
        return found

    def add_column(self, fields):
        self._columns_made += 1
        number = str(self._columns_made)
        self.columns[number] = fields | {"id": f"{self.url}/lineitems/{number}?type_id=1"}
        return self.columns[number]

    def details(self, subject):
        asked = self.tool[TOOL]
        if self.product == "canvas":
            if asked.get("https://canvas.instructure.com/lti/privacy_level") != "public":
                return {}
        elif not {"name", "email"} <= set(asked["claims"]):
            return {}
        person = self.people[subject]
        given, family = person.name.split()
        names = {"name": person.name, "given_name": given, "family_name": family}
        return names | {"email": person.email, "lis_person_sourcedid": person.student_id}

    def config(self):
        private, public = key_pair(self.key_number)
        registration = Settings().set_iss(self.issuer).set_client_id(self.client_id).set_deployment_id("1")
        registration.set_platform_private_key(private).set_platform_public_key(public)
        if self.tool:
            target = self.tool[TOOL]["target_link_uri"]
            registration.set_launch_url(target).set_deeplink_launch_url(target)
            registration.set_oidc_login_url(self.tool["initiate_login_uri"])
            registration.set_tool_key_set_url(self.tool["jwks_uri"]).set_tool_key_set(self.tools_keys())
        return Config(registration=registration)

    def registration_url(self, address):
        query = {
            "openid_configuration": f"{self.url}/configuration",
            "registration_token": "registration-token",
        }
        return f"{address}?{urlencode(query)}"

    def login_url(self, subject, activity="league"):
        """`activity` is `add`, the number of one that was added, or `league`."""
        login = Login(None, self.config())
        login.set_lti_message_hint(str(activity))
        return login.initiate_login(subject)

    def launch_form(self, query, **claims):
        assert query["redirect_uri"] in self.tool["redirect_uris"]
        subject, activity = query["login_hint"], query["lti_message_hint"]
        launch, details = Launch(Sent({"get_data": query}), self.config()), self.details(subject)
        launch.set_user_data(subject, list(self.people[subject].roles))
        lis = {"person_sourcedid": details.pop("lis_person_sourcedid", "$Person.sourcedId")}
        launch.set_extra_claims(details | {"https://purl.imsglobal.org/spec/lti/claim/lis": lis})
        launch.set_launch_context_claim(self.context_id, context_title=self.title)
        launch.set_ags(f"{self.url}/lineitems").set_nrps(f"{self.url}/members?limit={PAGE_SIZE}")
        if activity == "add":
            launch.set_dl(f"{self.url}/chosen")
        else:
            launch.set_resource_link_claim(activity)
            launch.set_custom_parameters_claim(
                self.activities[int(activity)].get("custom", {}) if activity.isdigit() else {}
            )
        launch.set_extra_claims(claims)
        return launch.lti_launch()

    def take_activity(self, form):
        for activity in self.config().validate_deeplinking_resp(form):
            self.activities.append(activity)
            if "lineItem" in activity:
                self.add_column(activity["lineItem"])

    def answer(self, method, path, query, headers, body):
        """Gives the status, the body (JSON, or else HTML) and a next page."""
        self.requests.append((method, path))
        if self.is_down:
            return 503, "<h1>Down for maintenance</h1>", None
        if path.startswith(("/members", "/lineitems")):
            return self._serve(method, path, query, headers, body)
        form = dict(parse_qsl(body))
        is_registering = headers.get("Authorization") == "Bearer registration-token"
        if path == "/configuration" and (is_registering or self.product != "canvas"):
            return 200, self._configuration(), None
        if path == "/register" and is_registering:
            self.tool = json.loads(body)
            return 200, self.tool | {"client_id": self.client_id}, None
        if path == "/keys":
            return 200, self.config().get_jwks(), None
        if path == "/token":
            try:
                return 200, self.config().get_access_token(form), None
            except LtiException as error:
                return 400, {"error": str(error)}, None
        page = self._page(path, query, form)
        return (200, page, None) if page else (401, {"error": "unauthorized"}, None)

    def _configuration(self):
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.url}/auth",
            "registration_endpoint": f"{self.url}/register",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/keys",
            "https://purl.imsglobal.org/spec/lti-platform-configuration": {
                "product_family_code": self.product
            },
        }

    def _serve(self, method, path, query, headers, body):
        numbers = {name: int(value) for name, value in query.items() if name in ("page", "limit")}
        sent = Sent(
            {"method": method, "get_data": numbers, "headers": headers, "json": body and json.loads(body)}
        )
        kind, number, ending, *_ = [*path.split("/")[1:], "", ""]
        if kind == "members":
            service = Members(sent, self.config(), f"{self.url}/members")
            handle = service.handle_get_members
        else:
            service = Grades(sent, self.config(), f"{self.url}/lineitems")
            if ending == "scores":
                assert query == {"type_id": "1"}
                handle = service.handle_update_score
            elif number:
                handle = service.handle_get_lineitem if method == "GET" else service.handle_update_lineitem
            else:
                handle = service.handle_get_lineitems if method == "GET" else service.handle_create_lineitem
        service.site = self
        response = service.handle_resp(handle, **({"line_item_id": number} if number else {}))
        if method == "POST" and self.loses_answers:
            return 504, "<h1>Gateway timeout</h1>", None
        if response.code >= 400:
            return response.code, {"errors": {"message": response.message}}, None
        result = response.result or {}
        return response.code, result.get("content", result), result.pop("next", None)

    def _page(self, path, query, form):
        if path == "/auth":
            launch = self.launch_form(query)
            return _posting(launch.pop("launch_url"), launch)
        if path == "/start":
            url = self.login_url(query["user"], query["activity"])
            return _posting(url.partition("?")[0], dict(parse_qsl(urlsplit(url).query)))
        if path == "/course":
            return _framing(f"/start?{urlencode(query)}")
        if path == "/admin":
            return _framing(self.registration_url(query["address"]))
        if path == "/chosen":  # as in Moodle, it works only inside the frame
            self.take_activity(form)
            return "<script>parent.postMessage({subject: 'activity added'}, '*')</script>"
        return path == "/favicon.ico" and " "


def _posting(action, fields):
    inputs = "".join(
        f'<input type="hidden" name="{name}" value="{html.escape(fields[name])}">' for name in fields
    )
    form = f'<form method="post" action="{html.escape(action)}">{inputs}</form>'
    return f"{form}<script>document.forms[0].submit()</script>"


def _framing(url):
    listen = "onmessage = ({data}) => document.querySelector('output').textContent = data.subject"
    frame = f'<iframe width="640" height="360" src="{html.escape(url)}"></iframe>'
    return f"<output></output><script>{listen}</script>{frame}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        status, answer, following = self.server.site.answer(
            self.command, url.path, dict(parse_qsl(url.query)), self.headers, body
        )
        is_page = isinstance(answer, str)
        content = (answer if is_page else json.dumps(answer)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8" if is_page else "application/json")
        self.send_header("Content-Length", str(len(content)))
        if following:
            self.send_header("Link", generate_next_link(following))  # its `rel` has no quotes
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PUT = do_GET  # noqa: N815

    def log_message(self, *details):
        pass
