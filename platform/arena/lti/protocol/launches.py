"""The two steps of a launch: sending the browser to the platform, and checking what it brings back."""

from datetime import datetime
from typing import Any, NamedTuple, cast

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from pylti1p3.contrib.django.launch_data_storage.cache import DjangoCacheDataStorage
from pylti1p3.contrib.django.message_launch import DjangoMessageLaunch
from pylti1p3.contrib.django.oidc_login import DjangoOIDCLogin
from pylti1p3.contrib.django.session import DjangoSessionService
from pylti1p3.deployment import Deployment
from pylti1p3.exception import LtiException, LtiKeyException
from pylti1p3.registration import Registration, TKeySet
from pylti1p3.tool_config.abstract import ToolConfAbstract

from arena.lti.models import Platform
from arena.lti.people import Person, identifier, plain, read_person
from arena.lti.protocol.http import PlatformSession, is_usable_address, refusal
from arena.lti.protocol.keys import registration_of

_CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
_MEMBERS_CLAIM = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
_GRADES_CLAIM = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_DEEP_LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
_NONCE_SECONDS, _KEYS_SECONDS = 300, 3600


class InvalidLaunch(Exception):
    """Its message is the library's, in English, for whoever set the platform up."""


class Launch(NamedTuple):
    """What a platform has vouched for."""

    platform_id: int
    deployment_id: str
    context_id: str
    """Empty for a launch from outside any course."""
    title: str
    person: Person
    services: dict[str, Any]
    """Those of a Course's fields for its services that the launch has given."""
    milestone: str
    """The id that the activity was given when it was added, if it is for a milestone."""
    deep_linking: dict[str, Any] | None
    """Where to answer, if the person is adding an activity."""
    frame: str
    """The secret of the platform's frame that opened this window, if one did."""
    checked_at: datetime


def find_platform(issuer: object, client_id: object) -> Platform | None:
    """Finds a registration. The client id may be left out only if the issuer has just one."""
    if not all(isinstance(each, str) and each.isprintable() for each in (issuer, client_id or "")):
        return None
    platforms = Platform.objects.filter(issuer=str(issuer))
    found = list(platforms.filter(client_id=str(client_id)) if client_id else platforms)
    return found[0] if len(found) == 1 else None


class _Registrations(ToolConfAbstract[Any]):
    def check_iss_has_one_client(self, iss: str) -> bool:
        return False

    def find_registration_by_params(
        self, iss: str, client_id: str, *args: Any, **kwargs: Any
    ) -> Registration:
        if (platform := find_platform(iss, client_id)) is None:
            raise LtiException("No platform is registered with this issuer and client id.")
        self.platform = platform
        return registration_of(platform)

    def find_deployment_by_params(
        self, iss: str, deployment_id: str, *args: Any, **kwargs: Any
    ) -> Deployment:
        """Takes any deployment of a registered platform. Canvas makes them only after the registration."""
        return Deployment().set_deployment_id(deployment_id)

    def find_registration_by_issuer(self, iss: str, *args: Any, **kwargs: Any) -> Registration:
        return self.find_registration_by_params(iss, "")

    def find_deployment(self, iss: str, deployment_id: str) -> Deployment:
        return self.find_deployment_by_params(iss, deployment_id)


class NoncesUsedOnce(DjangoSessionService):
    """The library's own nonces work again and again for a day."""

    _launch_data_lifetime = _NONCE_SECONDS

    def save_nonce(self, nonce: str) -> None:
        cache.set(f"lti-nonce-{nonce}", True, _NONCE_SECONDS)

    def check_nonce(self, nonce: str) -> bool:
        key = f"lti-nonce-{nonce}"
        return nonce.isalnum() and len(nonce) < 100 and bool(cache.get(key)) and bool(cache.delete(key))


class _Launch(DjangoMessageLaunch):
    def fetch_public_key(self, key_set_url: str) -> TKeySet:
        """Keeps a platform's keys for an hour, but fetches them again for a key id that they lack."""
        name = f"lti-keys-{self._tool_config.platform.pk}"
        url, keys = cache.get(name, ("", None))
        if url != key_set_url or self._jwt["header"].get("kid") not in [
            each.get("kid") for each in keys["keys"]
        ]:
            response = self._requests_session.get(key_set_url)
            if not response.ok:
                raise refusal(response)
            keys = response.json()
            if not all(isinstance(each, dict) for each in keys["keys"]):
                raise LtiKeyException("The platform's key set is malformed.")
            cache.set(name, (key_set_url, keys), _KEYS_SECONDS)
        return cast(TKeySet, keys)

    def save_launch_data(self) -> "_Launch":
        """Saves nothing, so that a token is never taken again without the browser's cookie."""
        return self


def send_to_platform(request: HttpRequest, launch_url: str, frame: str) -> HttpResponse:
    """Answers a login request with a redirect, and the cookies that tie the launch to this browser."""
    registrations: Any = _Registrations()
    login = DjangoOIDCLogin(
        request,
        registrations,
        session_service=NoncesUsedOnce(cast(Any, request)),
        launch_data_storage=DjangoCacheDataStorage(),
    )
    response: HttpResponse = login.pass_params_to_launch({"frame": frame}).redirect(launch_url)
    return response


def check_launch(request: HttpRequest) -> Launch:
    """Checks a launch's state, nonce and signature. Raises InvalidLaunch, or PlatformError for its keys."""
    registrations = _Registrations()
    try:
        with PlatformSession() as session:
            launch = _Launch(
                request,
                registrations,
                session_service=NoncesUsedOnce(cast(Any, request)),
                launch_data_storage=DjangoCacheDataStorage(),
                requests_session=session,
            )
            # PyJWT would refuse a token from a platform whose clock is a second ahead.
            launch.set_jwt_verify_options(
                {"verify_aud": False, "verify_iat": False, "require": ["exp", "aud"]}
            )
            claims = cast(dict[str, Any], launch.validate().get_launch_data())
        if claims.get("azp", registrations.platform.client_id) != registrations.platform.client_id:
            raise LtiException("The token is for another client.")
        if not (launch.is_resource_launch() or launch.is_deep_link_launch()):
            raise LtiException("The site takes no message of this type.")
        frame = (cast(Any, launch).get_params_from_login() or {}).get("frame", "")
        return _read(registrations.platform, claims, frame, is_deep_link=launch.is_deep_link_launch())
    except (LtiException, AttributeError, KeyError, TypeError, ValueError) as error:
        raise InvalidLaunch(plain(str(error), 200)) from error


def _read(platform: Platform, claims: dict[str, Any], frame: str, *, is_deep_link: bool) -> Launch:
    def claim(name: str) -> dict[str, Any]:
        return claims.get(name) or {}  # PHP writes an empty object as a list

    context, grades = claim(f"{_CLAIM}context"), claim(_GRADES_CLAIM)
    services = {
        "members_url": plain(claim(_MEMBERS_CLAIM).get("context_memberships_url"), 2000),
        "line_items_url": plain(grades.get("lineitems"), 2000),
        "grade_scopes": sorted(plain(each, 200) for each in grades.get("scope", [])),
    }
    deep_linking = claim(_DEEP_LINKING_CLAIM) if is_deep_link else None
    if deep_linking is not None and not is_usable_address(deep_linking.get("deep_link_return_url")):
        raise ValueError("The address to return to is not a usable one.")
    student_id = claim(f"{_CLAIM}lis").get("person_sourcedid")
    return Launch(
        platform_id=platform.pk,
        deployment_id=identifier(claims[f"{_CLAIM}deployment_id"]),
        context_id=identifier(context["id"]) if context else "",
        title=plain(context.get("title") or context.get("label") or context.get("id"), 200),
        person=read_person(claims["sub"], claims[f"{_CLAIM}roles"], claims, student_id),
        services={name: value for name, value in services.items() if value},
        milestone=plain(claim(f"{_CLAIM}custom").get("milestone"), 20),
        deep_linking=deep_linking,
        frame=frame,
        checked_at=timezone.now(),
    )
