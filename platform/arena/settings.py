"""Settings. What an operator may change comes from the environment: see docs/running.md."""

import os
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from arena.data_folder import open_data_folder, secret_key

env = environ.Env()

DATA_FOLDER = open_data_folder(os.environ.get("ARENA_DATA") or "arena-data")
UNSAFE_NO_SANDBOX = env.bool("ARENA_UNSAFE_NO_SANDBOX", False)
REDIS_URL = os.environ.get("REDIS_URL", "")
SIGN_UP = os.environ.get("ARENA_SIGN_UP") or "open"
if SIGN_UP not in ("open", "invited"):
    raise ImproperlyConfigured(f"ARENA_SIGN_UP must be open or invited, not {SIGN_UP!r}.")

DEBUG = False
SECRET_KEY = os.environ.get("ARENA_SECRET_KEY") or secret_key(DATA_FOLDER)
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *os.environ.get("ARENA_HOSTS", "").replace(",", " ").split(),
]
ROOT_URLCONF = "arena.urls"
TIME_ZONE = "UTC"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "arena.web",
    "arena.languages",
    "arena.jobs",
    "arena.accounts",
    "arena.leagues",
    "arena.bots",
    "arena.matches",
    "arena.ladder",
    "arena.grading",
    "arena.tournaments",
    "arena.workbench",
    "arena.replays",
    "arena.learn",
    "arena.play",
    "arena.operations",
    "allauth",
    "allauth.account",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "arena.web.middleware.content_security_policy",
    "arena.web.middleware.refuse_huge_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "arena.web.zones.use_the_readers_zone",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "arena.operations.context.site",
            ]
        },
    }
]

DATABASES: dict[str, dict[str, Any]]
if database_url := os.environ.get("DATABASE_URL"):
    if not database_url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgresql://. Leave it out to use SQLite.")
    DATABASES = {
        "default": env.db_url_config(database_url) | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
    }
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_FOLDER / "arena.sqlite3",
            "CONN_MAX_AGE": None,
            # IMMEDIATE makes writers queue at the start, instead of failing when two want to write.
            "OPTIONS": {
                "init_command": "PRAGMA journal_mode=WAL",
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
            },
        }
    }
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://")):
    raise ImproperlyConfigured("REDIS_URL must start with redis:// or rediss://. Leave it out to use files.")

CACHES = {
    # In the database, so that every web process counts failed logins together.
    "default": {"BACKEND": "django.core.cache.backends.db.DatabaseCache", "LOCATION": "cache"},
    # In each process, so that reading the API writes nothing.
    "requests": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 5000},
    },
}
STORAGES = {
    "default": {
        "BACKEND": "arena.jobs.storage.WholeFileStorage",
        "OPTIONS": {"location": DATA_FOLDER / "files"},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # serves from the installed packages, so there is nothing to collect
FILE_UPLOAD_HANDLERS = ["arena.bots.upload_handler.BoundedUploadHandler"]
DATA_UPLOAD_MAX_NUMBER_FILES = 1
FORM_RENDERER = "arena.web.forms.Renderer"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "my-bots"
ACCOUNT_SIGNUP_REDIRECT_URL = "upload"
ACCOUNT_ADAPTER = "arena.leagues.invitations.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_USERNAME_BLACKLIST = ["house"]
# A whole class may share one address.
ACCOUNT_RATE_LIMITS = {"signup": "120/m/ip", "login": "240/m/ip", "login_failed": "60/m/ip,10/5m/key"}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "arena.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_PAGINATION_CLASS": "arena.web.paging.Pagination",
    "DEFAULT_PARSER_CLASSES": [
        "arena.web.parsers.BoundedJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["arena.web.throttle.Throttle"],
    "EXCEPTION_HANDLER": "arena.web.api.handle_exception",
    "NUM_PROXIES": 0,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tablić Arena",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "JobStatus": "arena.jobs.models.Job.Status",
        "VersionStatus": "arena.bots.models.Version.Status",
    },
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
