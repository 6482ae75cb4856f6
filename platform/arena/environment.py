"""Reads the operator's settings. A bad value stops the start with one line that names it."""

import os
from email.utils import parseaddr
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import click
import environ
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.core.validators import validate_email
from django.http.request import split_domain_port

from arena.data_folder import private_file

TOKEN_AUTH_METHODS = ("client_secret_basic", "client_secret_post")
_SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
_ON, _OFF = ("1", "true", "yes", "y", "on"), ("0", "false", "no", "n", "off")


def text(name: str, default: str = "") -> str:
    """Reads a variable literally. django-environ would treat a secret that starts with $ as a reference."""
    return os.environ.get(name, "").strip() or default


def required(name: str, needed_by: str) -> str:
    if not text(name):
        raise ImproperlyConfigured(f"{needed_by} needs {name} to be set too.")
    return text(name)


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def flag(name: str) -> bool:
    value = text(name, "0")
    if value.lower() not in (*_ON, *_OFF):
        raise ImproperlyConfigured(
            f"{name} must be 1 or 0 (or true, false, yes, no, on, off), not {value!r}."
        )
    return value.lower() in _ON


def host_names(name: str, *, wildcards: bool = True) -> list[str]:
    for host in words(name):
        if host.startswith(("*", ".")) and not wildcards:
            raise ImproperlyConfigured(f"{name} must name each host in full, not {host!r}.")
        if host != "*" and not _is_host(host):
            raise ImproperlyConfigured(f"{name} must list host names with no scheme or port, not {host!r}.")
    return words(name)


def _is_host(host: str) -> bool:
    domain, port = split_domain_port(host)
    return bool(domain) and not port


def sender(name: str, needed_by: str) -> str:
    try:
        validate_email(parseaddr(required(name, needed_by))[1])
    except ValidationError:
        raise ImproperlyConfigured(
            f"{name} must be an address, like Arena <arena@example.edu>, not {text(name)!r}."
        ) from None
    return text(name)


def choice(name: str, *choices: str) -> str:
    """Reads one of the choices. The first is the default."""
    value = text(name, choices[0])
    if value.lower() not in choices:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(choices)}, not {value!r}.")
    return value.lower()


def number(name: str, default: int, least: int, most: int) -> int:
    value = text(name, str(default))
    try:
        return int(click.IntRange(least, most)(value))
    except click.BadParameter:
        problem = f"{name} must be a whole number from {least} to {most}, not {value!r}."
        raise ImproperlyConfigured(problem) from None


def picture_file(name: str) -> Path | None:
    if not text(name):
        return None
    path = Path(text(name)).absolute()
    if path.suffix.lower() not in (".svg", ".png", ".jpg", ".jpeg", ".webp") or not path.is_file():
        raise ImproperlyConfigured(f"{name} must name an SVG, PNG, JPEG or WebP file, not {text(name)!r}.")
    return path


def url(name: str, *schemes: str, needs_host: bool = True) -> SplitResult | None:
    """Reads a URL. Errors never quote it, since it may hold a password."""
    if not text(name):
        return None
    starts = tuple(f"{scheme}://" for scheme in schemes)
    if not text(name).startswith(starts):
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(starts)}, or be left out.")
    try:
        parts = urlsplit(text(name))
        parts.port  # noqa: B018 - raises if it is no number
    except ValueError:
        raise ImproperlyConfigured(
            f"{name} has a bad host or port. In a password, write signs such as / # ? as %2F %23 %3F."
        ) from None
    if needs_host and not parts.hostname:
        raise ImproperlyConfigured(f"{name} must name a host.")
    return parts


def site_url() -> str:
    if not (parts := url("ARENA_URL", "https", "http")):
        return ""
    if not split_domain_port(parts.netloc)[0] or parts.path.strip("/") or parts.query or parts.fragment:
        raise ImproperlyConfigured("ARENA_URL must be a host with no path, like https://arena.example.edu.")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def redis_url() -> str:
    """Reads REDIS_URL.

    For TLS it turns on certificate checks, which kombu skips, unless the URL sets them.
    """
    if not (parts := url("REDIS_URL", "redis", "rediss")):
        return ""
    if (number := parts.path.strip("/")) and not number.isdecimal():
        raise ImproperlyConfigured("REDIS_URL must end with a database's number, like redis://host/0.")
    if parts.scheme == "redis" or "ssl_cert_reqs=" in parts.query:
        return text("REDIS_URL")
    return parts._replace(query=f"{parts.query}&ssl_cert_reqs=required".lstrip("&")).geturl()


def database(data_folder: Path) -> dict[str, Any]:
    if not url("DATABASE_URL", "postgresql", "postgres", needs_host=False):  # it may use a local socket
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": private_file(data_folder / "arena.sqlite3"),
            "CONN_MAX_AGE": None,
            # IMMEDIATE makes writers queue at the start, instead of failing when two want to write.
            "OPTIONS": {
                "init_command": "PRAGMA journal_mode=WAL",
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
            },
        }
    given: dict[str, Any] = environ.Env.db_url_config(text("DATABASE_URL"))
    options = {"connect_timeout": 5}
    return given | {
        "CONN_MAX_AGE": 60,
        "CONN_HEALTH_CHECKS": True,
        "DISABLE_SERVER_SIDE_CURSORS": True,  # a pooler may hand each statement to another connection
        "OPTIONS": options | given.get("OPTIONS", {}),
    }


def file_store(data_folder: Path) -> dict[str, Any]:
    if "://" not in text("ARENA_FILES"):
        folder = Path(text("ARENA_FILES") or data_folder / "files").expanduser().absolute()
        return {"BACKEND": "arena.storage.disk.WholeFileStorage", "OPTIONS": {"location": folder}}
    bucket = url("ARENA_FILES", "s3", needs_host=False)
    if not (bucket and bucket.netloc):
        raise ImproperlyConfigured("ARENA_FILES must name a bucket, like s3://arena.")
    if find_spec("storages") is None:
        raise ImproperlyConfigured("S3 needs an extra. In the checkout, run: pip install '.[s3]'")
    endpoint = url("ARENA_S3_ENDPOINT", "https", "http")
    return {
        "BACKEND": "arena.storage.bucket.BucketStorage",
        "OPTIONS": {
            "bucket_name": bucket.netloc,
            "location": bucket.path.strip("/"),
            "endpoint_url": endpoint and endpoint.geturl(),
            "region_name": text("ARENA_S3_REGION", "us-east-1"),
            "access_key": required("ARENA_S3_KEY_ID", "An S3 file store"),
            "secret_key": required("ARENA_S3_SECRET", "An S3 file store"),
        },
    }


def mail_server() -> dict[str, Any]:
    """Returns Django's settings for the mail server, if there is one."""
    if not (server := url("ARENA_EMAIL_URL", *_SMTP_PORTS)):
        return {}
    required("ARENA_URL", "For the links in its mail, ARENA_EMAIL_URL")
    given: dict[str, Any] = environ.Env.email_url_config(server.geturl())
    return given | {
        "EMAIL_PORT": server.port or _SMTP_PORTS[server.scheme],
        "EMAIL_TIMEOUT": 10,
        "DEFAULT_FROM_EMAIL": sender("ARENA_EMAIL_FROM", "ARENA_EMAIL_URL"),
    }


def identity_providers() -> list[dict[str, Any]]:
    """Lists the single sign-on provider, if there is one, as allauth wants it."""
    if not (issuer := url("ARENA_OIDC_URL", "https", "http")):
        return []
    return [
        {
            "provider_id": "oidc",
            "name": text("ARENA_OIDC_NAME", issuer.netloc),
            "client_id": required("ARENA_OIDC_CLIENT_ID", "ARENA_OIDC_URL"),
            "secret": required("ARENA_OIDC_SECRET", "ARENA_OIDC_URL"),
            "settings": {
                "server_url": issuer.geturl().rstrip("/"),
                "oauth_pkce_enabled": True,
                "token_auth_method": choice("ARENA_OIDC_AUTH", "either", *TOKEN_AUTH_METHODS),
            },
        }
    ]
