"""Dynamic Registration: the site tells a platform its addresses, and learns the platform's."""

from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from pylti1p3.dynamic_registration import DynamicRegistration

from arena.lti.people import identifier, plain
from arena.lti.protocol.http import PlatformSession, asking_the_platform, refusal
from arena.lti.protocol.services import COLUMNS_SCOPE, MEMBERS_SCOPE, SCORES_SCOPE

_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_PLATFORM = "https://purl.imsglobal.org/spec/lti-platform-configuration"
_CANVAS = "https://canvas.instructure.com/lti/"


class SiteAddresses(NamedTuple):
    login: str
    launch: str
    keys: str
    logo: str


class _Registration(DynamicRegistration):
    def __init__(self, site: SiteAddresses, configuration_url: str, token: str) -> None:
        self.client_name = self.description = settings.SITE_NAME
        self._site, self._configuration_url, self._token = site, configuration_url, token
        self._is_canvas = False

    def get_request_session(self) -> PlatformSession:
        return PlatformSession()

    def get_openid_configuration_endpoint(self) -> str:
        return self._configuration_url

    def get_registration_token(self) -> Any:
        return self._token or None

    def get_openid_configuration(self) -> dict[str, Any]:
        """Sends the registration token too, which Canvas asks for and the library leaves out."""
        headers = {"Accept": "application/json"} | (
            {"Authorization": f"Bearer {self._token}"} if self._token else {}
        )
        with PlatformSession() as session:
            response = session.get(self._configuration_url, headers=headers)
        if not response.ok:
            raise refusal(response)
        configuration: dict[str, Any] = response.json()
        self._is_canvas = configuration[_PLATFORM].get("product_family_code") == "canvas"
        return configuration

    def get_initiate_login_uri(self) -> str:
        return self._site.login

    def get_jwks_uri(self) -> str:
        return self._site.keys

    def get_redirect_uris(self) -> list[str]:
        return [self._site.launch]

    def get_target_link_uri(self) -> str:
        return self._site.launch

    def get_domain(self) -> str:
        return urlsplit(self._site.launch).netloc

    def get_logo_uri(self) -> str:
        return self._site.logo

    def get_scopes(self) -> list[str]:
        return [COLUMNS_SCOPE, SCORES_SCOPE, MEMBERS_SCOPE]

    def get_claims(self) -> list[str]:
        return ["iss", "sub", "name", "given_name", "family_name", "email"]

    def get_messages(self) -> list[dict[str, Any]]:
        message = {
            "type": "LtiDeepLinkingRequest",
            "target_link_uri": self._site.launch,
            "label": self.client_name,
        }
        placements = ["assignment_selection", "link_selection"] if self._is_canvas else ["ContentArea"]
        return [message | {"placements": placements}]

    def lti_registration_data(self) -> dict[str, Any]:
        data = super().lti_registration_data()
        data[_TOOL][f"{_CANVAS}privacy_level"] = "public"  # or Canvas sends no names and no addresses
        return data

    def complete_registration(
        self, openid_configuration: dict[str, Any], openid_registration: dict[str, Any]
    ) -> dict[str, str]:
        name = (
            openid_configuration[_PLATFORM].get(f"{_CANVAS}account_name")
            or urlsplit(self._configuration_url).hostname
        )
        return {
            "name": plain(name, 60),
            "issuer": identifier(openid_configuration["issuer"]),
            "client_id": identifier(openid_registration["client_id"]),
            "login_url": openid_configuration["authorization_endpoint"],
            "token_url": openid_configuration["token_endpoint"],
            "keys_url": openid_configuration["jwks_uri"],
        }


def register(site: SiteAddresses, configuration_url: str, token: str) -> dict[str, str]:
    """Registers the site with a platform, and returns the fields of its Platform. Raises PlatformError."""
    with asking_the_platform():
        return _Registration(site, configuration_url, token).register()
